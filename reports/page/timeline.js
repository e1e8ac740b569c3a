// The timeline's controls: zoom, pan, and the choice of a tick.
import { button, element, isOurKey, legend, listen, section } from './dom.js';
import { formatCount, formatRoundTime, formatTime } from './format.js';
import { fullName } from './functions.js';
import { AXIS_HEIGHT, LANE, MARK_GLYPHS, Painter, tickX } from './paint.js';
import { firstIndex } from './recording.js';
import { onSearch } from './search.js';
import { Viewport } from './viewport.js';

const DRAG_PIXELS = 4;

/** @param {import('./recording.js').Recording} recording @param {boolean} hasTruth */
function thinningNote({ data, threads }, hasTruth) {
  const grainNs = data.threads.reduce((most, thread) => Math.max(most, thread.grainNs), 0);
  const marks = data.threads.reduce((sum, thread) => sum + thread.marks.length, 0);
  const notable = hasTruth ? `, plus up to ${formatCount(data.notableMax)} each of the wrong, partial and declined` : '';
  const notes = [
    data.tickStride > 1 && `shows one tick in ${formatCount(data.tickStride)}${notable}`,
    grainNs > 0 && `merges calls shorter than ${formatTime(grainNs)}`,
    marks < data.markCount && `has ${formatCount(marks)} of ${formatCount(data.markCount)} marks`,
    threads.some((thread) => thread.rows.some((row) => row.some((bar) => bar.call.gap)))
      && `leaves out the middle of stacks with more than ${data.depthMax} frames`,
  ].filter(Boolean);
  return notes.length > 0 && element('p', { class: 'note' },
    `Thinned: the timeline ${notes.join('; ')}. The flame graphs and the table count everything.`);
}

export class Timeline {
  /** @param {import('./recording.js').Recording} recording @param {boolean} hasTruth @param {(index: number) => void} choose */
  constructor(recording, hasTruth, choose) {
    this.choose = choose;
    this.hasTruth = hasTruth;
    this.viewport = new Viewport(recording.startNs, recording.endNs);
    /** @type {import('./recording.js').Tick | undefined} */
    this.chosen = undefined;
    this.frame = 0;
    this.axis = element('canvas', { 'aria-hidden': 'true' });
    this.axis.style.height = `${AXIS_HEIGHT}px`;
    this.range = element('output');
    this.lanes = recording.threads.map((thread) => ({
      thread,
      ticks: thread.tickIndices.map((index) => recording.ticks[index]),
      canvas: element('canvas', { role: 'img', class: 'lane', 'aria-label': `The calls and ticks of ${thread.name}` }),
    }));

    const kinds = new Set(recording.threads.flatMap((thread) => thread.marks.map((mark) => mark.kind)));
    const marks = [...kinds].map((kind) => element('span', { class: 'key' }, element('b', {}, MARK_GLYPHS[kind]), ` ${kind}`));
    this.box = element('div', { class: 'lanes' },
      this.lanes.flatMap(({ thread, canvas }) => [element('h3', {}, thread.name), canvas]));
    this.view = section('timeline', 'Timeline',
      [this.range, button('Zoom in', () => this.zoom(2)), button('Zoom out', () => this.zoom(0.5)), button('Fit', () => this.zoom(0))],
      legend(hasTruth ? 'Bars are what truly ran, callers on top; each dot is a tick.' : 'Each dot is a sample, and the bars before it are its stack.',
        ' Click a tick, drag to pan, + and − to zoom.', marks),
      thinningNote(recording, hasTruth),
      recording.threads.every((thread) => thread.endNs === thread.startNs) && legend('No time passes in this run, so there are no bars.'),
      recording.ticks.some((tick) => tick.placeInInstant > 0) && legend('Some ticks fell within one instant. They stand side by side, in order.'),
      this.axis, this.box);
    this.listen();
  }

  listen() {
    for (const lane of this.lanes) this.listenToLane(lane);
    new ResizeObserver(() => this.redraw()).observe(this.box);
    this.box.addEventListener('scroll', () => this.redraw());
    listen(matchMedia('(prefers-color-scheme: dark)'), 'change', () => this.redraw());
    onSearch(() => this.redraw());
    listen(document, 'keydown', (event) => {
      const factor = { '+': 2, '=': 2, '-': 0.5, 0: 0 }[event.key];
      const share = { '[': -0.25, ']': 0.25 }[event.key];
      if (!isOurKey(event)) return;
      if (factor !== undefined) this.zoom(factor);
      if (share !== undefined) this.pan(share);
    });
  }

  /** @param {Timeline['lanes'][number]} lane */
  listenToLane(lane) {
    const { canvas, thread } = lane;
    let [lastX, dragged] = [0, false];
    canvas.style.height = `${LANE.callsY + thread.rows.length * LANE.rowHeight}px`;
    canvas.addEventListener('pointerdown', (event) => {
      [lastX, dragged] = [event.clientX, false];
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => {
      canvas.title = this.describe(thread, event.offsetX / canvas.clientWidth, event.offsetY);
      if (!event.buttons || (!dragged && Math.abs(event.clientX - lastX) < DRAG_PIXELS)) return;
      this.pan((lastX - event.clientX) / canvas.clientWidth);
      [lastX, dragged] = [event.clientX, true];
    });
    canvas.addEventListener('click', (event) => dragged || this.chooseNearest(lane.ticks, event.offsetX, canvas.clientWidth));
    canvas.addEventListener('wheel', (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(2 ** (-event.deltaY / 200), event.offsetX / canvas.clientWidth);
    }, { passive: false });
  }

  /** What lies under the pointer. @param {import('./recording.js').Thread} thread @param {number} share @param {number} y */
  describe(thread, share, y) {
    const ns = this.viewport.timeAt(share);
    const row = thread.rows[Math.floor((y - LANE.callsY) / LANE.rowHeight)];
    if (!row) {
      const near = thread.marks.filter((mark) => Math.abs(this.viewport.shareOf(mark.timeNs) - share) < 0.01);
      return near.slice(-12).map((mark) => `${formatTime(mark.timeNs)}: ${mark.text}`).join('\n');
    }
    const bar = row[firstIndex(row, (each) => each.endNs >= ns)];
    if (!bar || bar.startNs > ns) return '';
    // A bar is not a call: it may be several in a row, a part of one, or the winner of a merger.
    const name = `${fullName(bar.identity)}${bar.call.inlined ? ' (inlined)' : ''}`;
    if (thread.grainNs > 0) return `${name}: seen near ${formatRoundTime(ns)}; calls are merged, so their lengths are not known`;
    return `${name}: ${this.hasTruth ? 'on the stack' : 'in the samples'} from ${formatTime(bar.startNs)} to ${formatTime(bar.endNs)}`;
  }

  /** @param {import('./recording.js').Tick[]} ticks @param {number} x @param {number} width */
  chooseNearest(ticks, x, width) {
    const distance = (/** @type {typeof ticks[number]} */ tick) => Math.abs(tickX(tick, this.viewport, width) - x);
    if (ticks.length > 0) this.choose(ticks.reduce((best, tick) => (distance(tick) < distance(best) ? tick : best)).index);
  }

  /** @param {import('./recording.js').Tick} tick */
  show(tick) {
    this.chosen = tick;
    this.viewport.reveal(tick.timeNs);
    this.revealLane(this.lanes[tick.thread].canvas);
    this.redraw();
  }

  /** Scrolls the lanes, and never the page. @param {HTMLElement} canvas */
  revealLane(canvas) {
    const box = this.box.getBoundingClientRect();
    const { top } = (canvas.previousElementSibling ?? canvas).getBoundingClientRect();
    const { bottom } = canvas.getBoundingClientRect();
    if (top < box.top || bottom > box.bottom) this.box.scrollTop += Math.min(top - box.top, Math.ceil(Math.max(0, bottom - box.bottom)));
  }

  /** @param {number} factor 0 shows everything @param {number} [fixed] by default the chosen tick, if it is in view */
  zoom(factor, fixed) {
    const share = this.chosen ? this.viewport.shareOf(this.chosen.timeNs) : -1;
    this.viewport.zoom(factor, fixed ?? (share >= 0 && share <= 1 ? share : 0.5));
    this.redraw();
  }

  /** @param {number} share */
  pan(share) {
    this.viewport.pan(share);
    this.redraw();
  }

  redraw() {
    this.range.value = `${Number((this.viewport.wholeNs / this.viewport.lengthNs).toPrecision(4))}×`;
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  /** Lanes that are scrolled away give up their pixels, since there may be thousands. */
  draw() {
    if (!this.box.isConnected) return;
    const { top, bottom } = this.box.getBoundingClientRect();
    const bounds = this.lanes.map(({ canvas }) => canvas.getBoundingClientRect());
    this.axis.style.width = `${this.box.clientWidth}px`;
    new Painter(this.axis, this.viewport).axis();
    this.lanes.forEach(({ canvas, thread, ticks }, index) => {
      if (bounds[index].bottom < top || bounds[index].top > bottom) canvas.width = 1;
      else new Painter(canvas, this.viewport).lane(thread, ticks, this.chosen?.thread === index ? this.chosen : undefined);
    });
  }
}
