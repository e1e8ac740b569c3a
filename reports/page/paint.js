// Draws the timeline's axis and its lanes, each on a canvas of its own.
import { formatTime, printedName } from './format.js';
import { tintOf } from './functions.js';
import { firstIndex } from './recording.js';
import { isFound, isSearching } from './search.js';
import { VERDICTS } from './verdicts.js';

/** @typedef {import('./recording.js').Thread} Thread */
/** @typedef {import('./recording.js').Tick} Tick */

export const LANE = { marksY: 10, ticksY: 30, callsY: 44, rowHeight: 24 };
export const AXIS_HEIGHT = 24;
/** @type {Record<string, string>} */
export const MARK_GLYPHS = { signal: '○', merged: '≡', start: '[', compile: '+', free: '−', move: '→', bailout: '!', deopt: '↓', stop: ']', violation: '⊗' };

const GLYPH_PIXELS = 12;

/**
 * Ticks of one instant stand side by side, and the first of them at its true place.
 * @param {Tick} tick @param {import('./viewport.js').Viewport} viewport @param {number} width
 */
export function tickX({ timeNs, placeInInstant }, viewport, width) {
  const x = viewport.shareOf(timeNs) * width;
  const shift = placeInInstant * 1.5 * GLYPH_PIXELS;
  return x < 0 || x > width ? x : Math.min(x + shift, Math.max(x, width - GLYPH_PIXELS / 2));
}

export class Painter {
  /** @param {HTMLCanvasElement} canvas @param {import('./viewport.js').Viewport} viewport */
  constructor(canvas, viewport) {
    this.viewport = viewport;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.style = getComputedStyle(canvas);
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(this.height * devicePixelRatio);
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.textBaseline = 'middle';
    this.pen.font = `13px ${this.style.fontFamily}`;
  }

  /** @param {string} name */
  theme(name) {
    return this.style.getPropertyValue(`--${name}`);
  }

  /** @param {number} ns */
  x(ns) {
    return this.viewport.shareOf(ns) * this.width;
  }

  axis() {
    const { pen, viewport } = this;
    const leastNs = Math.max(1, (viewport.lengthNs * 110) / this.width);
    const decadeNs = 10 ** Math.floor(Math.log10(leastNs));
    const stepNs = decadeNs * ([1, 2, 5].find((times) => times * decadeNs >= leastNs) ?? 10);
    pen.fillStyle = this.theme('muted');
    for (let i = Math.max(0, Math.ceil(viewport.startNs / stepNs)); this.x(i * stepNs) < this.width; i++) {
      const [x, label] = [this.x(i * stepNs), formatTime(i * stepNs, viewport.timeAt(1))];
      pen.fillRect(Math.round(x), 4, 1, AXIS_HEIGHT - 4);
      if (x + 5 + pen.measureText(label).width < this.width) pen.fillText(label, x + 5, 12);
    }
  }

  /** @param {Thread['rows'][number]} row @param {number} y */
  calls(row, y) {
    const { pen } = this;
    const [lightness, ink, paper] = [this.theme('lightness'), this.theme('ink'), this.theme('paper')];
    const height = LANE.rowHeight - 1;
    // Each pixel shows the call at its middle, so calls that are narrower get their fair share.
    for (let i = firstIndex(row, (span) => this.x(span.endNs) > 0); i < row.length; i++) {
      const { call, identity, startNs, endNs } = row[i];
      const left = Math.round(Math.max(0, this.x(startNs)));
      const width = Math.round(Math.min(this.width, this.x(endNs))) - left;
      if (left >= this.width) break;
      if (width < 1) continue;
      pen.globalAlpha = isSearching() && !isFound(identity) ? 0.25 : 1;
      pen.fillStyle = `hsl(${tintOf(identity.key)} ${lightness})`;
      pen.fillRect(left, y, width, height);
      pen.fillStyle = paper;
      if (width > 4) pen.fillRect(left + width - 1, y, 1, height);
      pen.fillStyle = ink;
      if (width > 24) this.label(`${printedName(call.name)}${call.inlined ? ' (inlined)' : ''} ${identity.whereInShort}`.trimEnd(), left, y, width);
    }
    pen.globalAlpha = 1;
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} width */
  label(text, x, y, width) {
    const fits = Math.floor((text.length * (width - 8)) / this.pen.measureText(text).width);
    if (fits < text.length && fits < 3) return;
    const shown = fits < text.length ? `${text.slice(0, fits - 1)}…` : text;
    this.pen.fillText(shown, x + 4, y + LANE.rowHeight / 2, width - 6);
  }

  /** Those too close for a shape become bars, whose height tells the verdict. @param {Tick[]} ticks */
  ticks(ticks) {
    const { pen } = this;
    const shown = ticks.filter((tick) => Math.abs(this.viewport.shareOf(tick.timeNs) - 0.5) <= 0.5);
    pen.textAlign = 'center';
    Object.entries(VERDICTS).forEach(([verdict, { glyph }], rank) => {
      const xs = shown.filter((tick) => tick.result.verdict === verdict)
        .map((tick) => tickX(tick, this.viewport, this.width));
      const crowded = new Set(xs).size * GLYPH_PIXELS * 0.75 > this.width;
      const reach = [3, 3, 6, 8, 11][rank];
      pen.fillStyle = pen.strokeStyle = this.theme(verdict);
      pen.font = `bold ${rank < 2 ? 12 : 16}px ${this.style.fontFamily}`;
      for (const x of new Set(xs.map(Math.round))) {
        if (crowded) pen.fillRect(x, LANE.ticksY - reach, 1, 2 * reach);
        else pen.fillText(glyph, x, LANE.ticksY);
        if (!crowded) pen.strokeText(glyph, x, LANE.ticksY);
      }
    });
  }

  /** A line from the raising of each signal to the end of its wait. @param {Thread['marks']} marks */
  waits(marks) {
    const { pen } = this;
    pen.fillStyle = this.theme('muted');
    for (const { timeNs, lengthNs } of marks) {
      const [left, right] = [Math.max(0, this.x(timeNs) + GLYPH_PIXELS / 2), Math.min(this.width + 1, this.x(timeNs + lengthNs))];
      if (right <= left) continue;
      pen.fillRect(left, LANE.marksY, right - left, 1);
      pen.fillRect(right - 1, LANE.marksY, 1, GLYPH_PIXELS);
    }
  }

  /** Marks that would overlap stand together, or if there is no room, the last in MARK_GLYPHS wins. @param {Thread['marks']} marks */
  marks(marks) {
    const { pen } = this;
    /** @type {Map<number, {x: number, glyphs: Set<string>}>} */
    const cells = new Map();
    for (const kind of Object.keys(MARK_GLYPHS)) {
      for (const mark of marks.filter((each) => each.kind === kind)) {
        const x = this.x(mark.timeNs);
        const cell = cells.get(Math.round(x / GLYPH_PIXELS)) ?? { x, glyphs: new Set() };
        cell.glyphs.add(MARK_GLYPHS[kind]);
        if (x >= 0 && x <= this.width) cells.set(Math.round(x / GLYPH_PIXELS), cell);
      }
    }
    pen.textAlign = 'center';
    pen.font = `bold 14px ${this.style.fontFamily}`;
    for (const [cell, { x, glyphs }] of cells) {
      const text = [...glyphs].slice(cells.has(cell - 1) || cells.has(cell + 1) ? -1 : 0).join('');
      const half = pen.measureText(text).width / 2;
      const usual = glyphs.has(MARK_GLYPHS.deopt) ? 'ink' : 'muted';
      pen.fillStyle = this.theme(glyphs.has(MARK_GLYPHS.violation) ? 'wrong' : usual);
      pen.fillText(text, Math.max(half, Math.min(this.width - half, x)), LANE.marksY);
    }
  }

  /** @param {Thread} thread @param {Tick[]} ticks @param {Tick | undefined} chosen */
  lane(thread, ticks, chosen) {
    const { pen } = this;
    thread.rows.forEach((row, depth) => this.calls(row, LANE.callsY + depth * LANE.rowHeight));
    this.waits(thread.marks);
    this.marks(thread.marks);
    this.ticks(ticks);
    if (!chosen) return;
    const x = tickX(chosen, this.viewport, this.width);
    pen.strokeStyle = this.theme('ink');
    pen.lineWidth = 1.5;
    pen.arc(x, LANE.ticksY, 10, Math.PI / 2, 2.5 * Math.PI);
    pen.lineTo(this.x(chosen.timeNs), LANE.callsY);
    pen.lineTo(this.x(chosen.timeNs), this.height);
    pen.stroke();
  }
}
