// The page of one run, or of an imported profile.
import { remember, remembered } from './address.js';
import { choice, element, legend, listen, section, table, tableRow } from './dom.js';
import { flameView } from './flame.js';
import { formatCount, formatRoundTime, formatTime, plural } from './format.js';
import { Recording } from './recording.js';
import { searchBox } from './search.js';
import { sharesView } from './shares.js';
import { trueSideOf } from './statistics.js';
import { tickView } from './tick.js';
import { Timeline } from './timeline.js';
import { AT_TICKS, EXPECTED, OBSERVED, buildTree } from './tree.js';
import { verdictBadge } from './verdicts.js';

const ISOLATES_NAMED = 8;
const SECTION_NAMES = new Map([['timeline', 'Timeline'], ['flames', 'Flame graphs'], ['shares', 'Shares'], ['tick', 'One tick']]);

/** How the ticks came, which need not be as they were asked for. @param {Run} run */
function describeTicks({ intervalNs, gapsNs, cpuTime, placed }) {
  const asked = `${formatTime(intervalNs)}${cpuTime ? ' of CPU time' : ''}`;
  if (placed) return `interval ${asked}, and ticks placed by the scenario`;
  if (!gapsNs) return `interval ${asked}`;
  if (gapsNs.every((ns) => ns === intervalNs)) return `a tick every ${asked}`;
  return `interval ${asked}, but ticks came ${[...new Set(gapsNs.map(formatRoundTime))].join(' to ')} apart`;
}

/** @param {Run | null} run */
function runSummary(run) {
  if (!run) return [legend('An imported profile. Nobody knows what truly ran, so no sample is judged.')];
  const facts = [`${run.profiler} profiler`, describeTicks(run), `seed ${run.seed}`, ...run.settings];
  return [
    run.about && element('p', { class: 'about' }, run.about),
    element('p', { id: 'verdicts' }, run.verdicts.map(([verdict, count]) => verdictBadge(verdict, `${formatCount(count)} ${verdict}`)),
      element('span', { class: 'quiet' }, facts.join(' · '))),
    ...run.violations.map(([check, message]) => element('p', { class: 'alert' }, element('b', {}, `Check ${check} fired: `), message)),
  ];
}

/** @param {Profile} profile */
function describeProfile({ title, isolates }) {
  const names = isolates.slice(0, ISOLATES_NAMED).map((name) => `“${name}”`).join(', ');
  const more = isolates.length > ISOLATES_NAMED ? ` and ${formatCount(isolates.length - ISOLATES_NAMED)} more` : '';
  return `Profile “${title}” of ${isolates.length > 1 ? 'isolates' : 'isolate'} ${names}${more}. `;
}

/** @param {RunPage} page */
function profileViews({ run, profiles }) {
  if (profiles.length === 0) return { chooser: null, views: [section('flames', 'Flame graphs', [], legend('No profile was started.'))] };
  /** @type {Record<number, import('./flame.js').FlameSide>} */
  const sides = {
    [EXPECTED]: { title: 'True', side: EXPECTED, amount: formatRoundTime },
    [AT_TICKS]: { title: 'True at the ticks, as no time passes', side: AT_TICKS, amount: (count) => plural(count, 'tick') },
    [OBSERVED]: { title: 'Sampled', side: OBSERVED, amount: (count) => plural(count, 'sample') },
  };
  const flames = flameView(run ? 'Flame graphs' : 'Flame graph', 'A frame is as wide as its share, and stands under its caller. Click one to zoom.');
  const shares = sharesView(run);
  const chooser = choice('Profile', profiles.map((profile) => profile.title), (index) => {
    remember({ profile: profiles[index].title });
    show(index);
  });

  /** @param {number} index */
  function show(index) {
    const tree = buildTree(profiles[index], profiles[index].atTicks);
    const whose = run ? describeProfile(profiles[index]) : '';
    chooser.select.selectedIndex = index;
    const hasLosses = tree.children.some((node) => node.identity.key === '(lost)');
    const sampled = { ...sides[OBSERVED], title: hasLosses ? 'Sampled or lost' : 'Sampled' };
    flames.show(tree, run ? [sides[trueSideOf(tree)], sampled] : [sampled], whose);
    shares.show(tree, whose);
  }
  const named = () => Math.max(0, profiles.findIndex((profile) => profile.title === remembered('profile')));
  show(named());
  listen(window, 'hashchange', () => named() === chooser.select.selectedIndex || show(named()));
  return { chooser: profiles.length > 1 && chooser.view, views: [flames.view, shares.view] };
}

/** It leaves the address to say which tick is chosen. @param {HTMLElement} view */
function sectionLink(view) {
  const link = element('a', { href: `#${view.id}` }, SECTION_NAMES.get(view.id) ?? '');
  link.addEventListener('click', (event) => {
    event.preventDefault();
    view.tabIndex = -1;
    view.focus({ preventScroll: true });
    view.scrollIntoView();
  });
  return link;
}

/** @param {RunPage} page @param {boolean} [profileFirst] before the chosen tick @returns {import('./main.js').Layout} */
export function runPage(page, profileFirst = false) {
  const recording = new Recording(page);
  const timeline = new Timeline(recording, page.run !== null, (index) => ticks.choose(index));
  const ticks = tickView(recording, page.run, (tick) => timeline.show(tick));
  const { chooser, views } = profileViews(page);
  const hasTimes = page.run !== null || recording.threads.some((thread) => thread.endNs > thread.startNs); // folded stacks and pprof have none
  const sections = hasTimes ? [timeline.view, ...(profileFirst ? [...views, ticks.view] : [ticks.view, ...views])] : views;
  const counters = page.counters.map(([name, count]) => tableRow([name, formatCount(count)]));

  listen(window, 'hashchange', ticks.followAddress);
  return {
    tools: [...sections.map(sectionLink), chooser, searchBox()],
    body: [...runSummary(page.run), ...sections,
      element('details', { id: 'counters' }, element('summary', {}, 'Counters'), table(['Counter', 'Count'], counters))],
    shown: ticks.followAddress,
  };
}
