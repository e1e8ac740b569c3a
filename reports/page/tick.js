// The chosen tick: the result beside the truth, and the machine that it came from.
import { remember, remembered } from './address.js';
import { button, element, fill, isOurKey, legend, listen, panel, scroller, section } from './dom.js';
import { formatCount, formatTime } from './format.js';
import { codeMapPanel, describeCall, omission, registersPanel, walkPanel, wordsPanel } from './machine.js';
import { firstIndex } from './recording.js';
import { sourceView } from './source.js';
import { VERDICTS, verdictBadge } from './verdicts.js';

/** @typedef {import('./recording.js').Recording} Recording */
/** @typedef {import('./recording.js').Tick} Tick */

/** Flags each call that the other stack lacks. @param {Recording} recording @param {Call[]} calls @param {Call[] | null} others @param {string} flag */
function stackList(recording, calls, others, flag) {
  const unmatched = others?.map((call) => call.name) ?? [];
  return scroller(element('ol', { class: 'stack' }, calls.map((call) => {
    const match = unmatched.indexOf(call.name);
    if (match >= 0) unmatched.splice(match, 1);
    return element('li', {}, describeCall(recording, call), others && match < 0 && element('b', { class: 'wrong' }, flag));
  })));
}

/** @param {Recording} recording @param {Tick} tick */
function stackPanels(recording, { result, machine }) {
  const sample = recording.list(result.calls);
  const truth = machine && recording.list(machine.truth);
  const compare = truth && result.verdict === 'wrong' && truth.omitted + sample.omitted === 0;
  const empty = result.reason ? `No stack: ${result.reason}` : 'No frames.';
  return [
    truth && panel('truth', 'True stack', 'Innermost first.',
      stackList(recording, truth.rows, compare ? sample.rows : null, '✕ missed'), omission(truth.omitted)),
    panel('sample', 'Sampled stack', 'What the profiler reported.',
      sample.rows.length > 0 ? stackList(recording, sample.rows, compare ? truth.rows : null, '✕ not true') : element('p', {}, empty),
      omission(sample.omitted), result.incomplete && legend('Flagged as incomplete.')),
  ];
}

/** @param {Recording} recording @param {Tick} tick */
function tickHeadline(recording, { number, timeNs, thread, result, machine }) {
  const when = element('b', {}, `Tick ${formatCount(number)} at ${formatTime(timeNs)} on ${recording.threads[thread].name}`);
  if (!machine) return [when];
  return [when, element('small', {}, `step: ${machine.step}`), ' ', verdictBadge(result.verdict), ' ', VERDICTS[result.verdict].meaning,
    machine.corrupted && ' The scenario has damaged the stack on purpose.'];
}

/** The tick that the address names, or else the first that is wrong. @param {Recording} recording */
function openingTick({ ticks, data }) {
  const named = remembered('tick');
  const usual = ticks.findIndex((tick) => tick.result.verdict === 'wrong');
  if (named === null) return { index: usual, notice: '' };
  if (!/^\d+$/.test(named)) return { index: usual, notice: `The address asks for tick “${named}”, which is not a number.` };
  const index = firstIndex(ticks, (tick) => tick.number >= Number(named));
  if (ticks[index]?.number === Number(named)) return { index, notice: '' };
  const missing = data.tickStride > 1 ? `Tick ${named} is not among those that this page keeps.` : `There is no tick ${named}.`;
  return { index, notice: ticks.length > 0 ? `${missing} This is the ${index < ticks.length ? 'next' : 'last'} one.` : missing };
}

/** @param {Recording} recording @param {Run | null} run @param {(tick: Tick) => void} chosen */
export function tickView(recording, run, chosen) {
  const { ticks } = recording;
  const headline = element('p', { id: 'headline', 'aria-live': 'polite' }, 'There was no tick.');
  const [stacks, details] = [element('div', { class: 'contents' }), element('div', { class: 'columns wide' })];
  const notices = element('div', { role: 'status' });
  const source = run && sourceView(run.source);
  const inexact = ticks.filter((tick) => tick.machine && tick.result.verdict !== 'exact');
  let current = 0;

  /** @param {number} index */
  function show(index) {
    const tick = ticks[Math.max(0, Math.min(ticks.length - 1, index))];
    if (!tick) return;
    const { machine } = tick;
    current = tick.index;
    fill(headline, tickHeadline(recording, tick));
    fill(stacks, stackPanels(recording, tick));
    if (machine) {
      fill(details, machine.captured
        ? [walkPanel, wordsPanel, registersPanel, codeMapPanel].map((make) => make(recording, machine))
        : legend('Not kept: too many ticks were waiting for their verdict. profsim run --explain shows any one.'));
      source?.mark(machine.line);
    }
    chosen(tick);
  }

  /** @param {number} index */
  function choose(index) {
    show(index);
    fill(notices);
    if (ticks.length > 0) remember({ tick: String(ticks[current].number) });
  }

  function followAddress() {
    const { index, notice } = openingTick(recording);
    show(index);
    fill(notices, notice && element('p', { class: 'note' }, notice));
    if (notice) notices.scrollIntoView({ block: 'nearest' });
  }
  const nextInexact = () => (inexact.find((tick) => tick.index > current) ?? inexact[0])?.index ?? current;

  listen(document, 'keydown', (event) => {
    const index = { ArrowLeft: current - 1, ArrowRight: current + 1, n: nextInexact() }[event.key];
    const scrolls = event.target instanceof HTMLElement && event.target.matches('.scroll') && event.target.scrollWidth > event.target.clientWidth;
    if (index === undefined || !isOurKey(event) || scrolls) return;
    event.preventDefault();
    choose(index);
  });

  const controls = [button('← Previous', () => choose(current - 1)), button('Next →', () => choose(current + 1)),
    inexact.length > 0 && button('Next not exact (n)', () => choose(nextInexact()))];
  const view = section('tick', 'One tick', controls, notices, headline,
    element('div', { class: ticks.length > 0 ? 'columns stacks' : 'columns' }, stacks, source && source.view),
    run && ticks.length > 0 && element('details', { open: '' }, element('summary', {}, 'Inside the machine'), details));
  return { view, choose, followAddress };
}
