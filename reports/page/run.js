// The page of one run, or of an imported log.
import { choice, element, legend, section, table, tableRow } from './dom.js';
import { flameView } from './flame.js';
import { formatCount, formatRoundTime, formatTime, plural } from './format.js';
import { Recording, firstIndex } from './recording.js';
import { searchBox } from './search.js';
import { sharesView } from './shares.js';
import { tickView } from './tick.js';
import { Timeline } from './timeline.js';
import { EXPECTED, OBSERVED, buildTree } from './tree.js';
import { verdictBadge } from './verdicts.js';

/** @param {Run | null} run */
function runSummary(run) {
  if (!run) return [legend('An imported log. Nobody knows what truly ran, so no sample is judged.')];
  const facts = [`${run.profiler} profiler`, `a tick every ${formatTime(run.intervalNs)}`, `seed ${run.seed}`, ...run.settings];
  return [
    run.about && element('p', { class: 'about' }, run.about),
    element('p', { id: 'verdicts' }, run.verdicts.map(([verdict, count]) => verdictBadge(verdict, `${formatCount(count)} ${verdict}`)),
      element('span', { class: 'quiet' }, facts.join(' · '))),
    ...run.violations.map(([check, message]) => element('p', { class: 'alert' }, element('b', {}, `Check ${check} fired: `), message)),
  ];
}

/** @param {RunPage} page */
function profileViews({ run, profiles }) {
  if (profiles.length === 0) return { chooser: null, views: [section('flames', 'Flame graphs', [], legend('No profile was started.'))] };
  const sampled = { title: 'Sampled', side: OBSERVED, amount: (/** @type {number} */ count) => plural(count, 'sample') };
  const flames = flameView('A frame is as wide as its share, and stands under its caller. Click one to zoom.',
    run ? [{ title: 'True', side: EXPECTED, amount: formatRoundTime }, sampled] : [sampled]);
  const shares = sharesView(run !== null);

  /** @param {number} index */
  function show(index) {
    const tree = buildTree(profiles[index].stacks);
    flames.show(tree);
    shares.show(tree);
  }
  show(0);
  return {
    chooser: profiles.length > 1 && choice('Profile', profiles.map((profile) => profile.title), show),
    views: [flames.view, shares.view],
  };
}

/** The one that `#tick=N` names, or else the first that is wrong, or else the first. @param {Recording} recording */
function openingTick({ ticks }) {
  const named = /^#tick=(\d+)$/.exec(location.hash);
  if (named) return firstIndex(ticks, (tick) => tick.number >= Number(named[1]));
  return ticks.findIndex((tick) => tick.result.verdict === 'wrong');
}

/** @param {RunPage} page @returns {import('./main.js').Layout} */
export function runPage(page) {
  const recording = new Recording(page.timeline, page.run?.violations ?? []);
  const timeline = new Timeline(recording, page.run !== null, (index) => ticks.choose(index));
  const ticks = tickView(recording, page.run, (tick) => timeline.show(tick));
  const { chooser, views } = profileViews(page);
  const links = Object.entries({ timeline: 'Timeline', tick: 'One tick', flames: 'Flame graphs', shares: 'Shares' })
    .map(([id, text]) => element('a', { href: `#${id}` }, text));
  const counters = page.counters.map(([name, count]) => tableRow([name, formatCount(count)]));

  addEventListener('hashchange', () => location.hash.startsWith('#tick=') && ticks.choose(openingTick(recording)));
  return {
    tools: [...links, chooser, searchBox()],
    body: [...runSummary(page.run), timeline.view, ticks.view, ...views,
      element('details', { id: 'counters' }, element('summary', {}, 'Counters'), table(['Counter', 'Count'], counters))],
    shown: () => ticks.choose(openingTick(recording)),
  };
}
