// The table that tells bias from noise.
import { button, choice, element, fill, legend, place, section, table, tableRow } from './dom.js';
import { formatCount, formatShare, plural } from './format.js';
import { isFound, isSearching, onSearch } from './search.js';
import { chanceRange, functionShares } from './statistics.js';
import { EXPECTED, OBSERVED } from './tree.js';

/** @typedef {ReturnType<typeof functionShares>[number]} ShareRow */

const SHARE_ROWS_AT_FIRST = 200;
const MARKER_FRAMES = new Map([['(lost)', 'ticks that gave no stack'], ['(truncated)', 'samples that lack their outer frames']]);

/** What the profiler made of the ticks that it had is no matter of chance. @param {ShareRow} row */
function faultOf({ samples, ticks, strays }) {
  if (ticks === null) return '';
  if (samples === ticks) return strays > 0 ? `✕ without its true callers in ${plural(strays, 'sample')}` : '';
  return samples < ticks
    ? `▼ missing from ${plural(ticks - samples, 'tick')} that fell in it`
    : `▲ blamed for ${plural(samples - ticks, 'tick')} that fell elsewhere`;
}

/** @param {ShareRow} row @param {number[]} range */
function biasOf({ truth, sampled, ticks }, [low, high]) {
  if (truth === 0) return ticks === 0 ? '' : '▲ sampled, but took no time';
  if (sampled > high) return '▲ too high for chance';
  return sampled < low ? '▼ too low for chance' : '';
}

/** For a row with no fault and no bias. @param {ShareRow} row @param {boolean} byChance @param {Run} run */
function reassuranceOf({ samples, ticks }, byChance, run) {
  if (ticks === null && run.verdicts.some(([verdict, count]) => verdict !== 'exact' && count > 0)) return 'unclear: not every sample is exact';
  if (!byChance) return ticks === null ? '' : 'as many samples as ticks';
  return samples === 0 ? 'never sampled: too few ticks to tell' : 'within chance';
}

/** It has the whole path, since files share names too. @param {ShareRow} row */
const nameCell = ({ identity: { name, where } }) => element('span', {}, name, where && element('small', { class: 'where' }, where));

/** @param {ShareRow} row @param {number} sampleCount @param {boolean} byChance @param {Run} run */
function judgedRow(row, sampleCount, byChance, run) {
  const { truth, sampled, samples } = row;
  if (sampleCount === 0) return tableRow([nameCell(row), '0', '', formatShare(truth), '', '', 'no samples']);
  const percent = (/** @type {number} */ share) => formatShare(share, sampleCount > 20000 ? 2 : 1);
  const cells = [nameCell(row), formatCount(samples), percent(sampled)];
  const marker = truth === 0 && MARKER_FRAMES.get(row.identity.key);
  if (marker) return tableRow([...cells, '', '', '', marker]);

  const [low, high] = chanceRange(truth, sampleCount).map((hits) => hits / sampleCount);
  const reading = [faultOf(row), byChance && biasOf(row, [low, high])].filter(Boolean).join('\n');
  const gauge = element('div', { class: 'gauge', 'aria-hidden': 'true' },
    byChance && place(element('i', { class: 'band' }), low, high - low),
    place(element('i', { class: 'truth' }), truth, 0),
    place(element('i', { class: 'dot' }), sampled, 0));
  return tableRow([...cells, percent(truth), byChance && `${percent(low)} to ${percent(high)}`, gauge,
    reading || reassuranceOf(row, byChance, run)], reading && 'outside');
}

/** @param {Run | null} run @param {boolean} byChance */
function sharesLegend(run, byChance) {
  if (!run) return 'The share of all samples that each function has.';
  return byChance
    ? 'With random samples, the sampled share (●) lands in the band around the true share (|) at least 19 times in 20. Far outside it is bias, which more samples will not cure.'
    : 'The sampled share (●) beside the true share (|). Chance is not judged, since the scenario places ticks on purpose or no time passes.';
}

/** @param {Run | null} run */
export function sharesView(run) {
  const body = element('div');
  const headings = ['Function', 'Samples', 'Sampled share'];
  if (run) headings.push('True share', 'Chance allows (95%)', 'From 0 to 100%', 'Reading');
  let [withCallees, subject] = [false, ''];
  /** @type {import('./tree.js').TreeNode} */ let root;

  function draw(most = SHARE_ROWS_AT_FIRST) {
    const byChance = !run?.placed && root.total[EXPECTED] > 0;
    const all = functionShares(root, withCallees).filter((row) => !isSearching() || isFound(row.identity));
    const rows = all.slice(0, most).map((row) => run
      ? judgedRow(row, root.total[OBSERVED], byChance, run)
      : tableRow([nameCell(row), formatCount(row.samples), formatShare(row.sampled)]));
    fill(body, legend(element('b', {}, subject), sharesLegend(run, byChance)),
      rows.length > 0 ? table(headings, rows) : legend('No function to show.'),
      all.length > most && button(`Show all ${formatCount(all.length)}`, () => draw(Infinity)));
  }
  const counting = choice('Count time', ['in the function itself', 'with its callees'], (index) => {
    withCallees = index === 1;
    draw();
  });
  onSearch(draw);

  return {
    view: section('shares', run ? 'Bias or noise?' : 'Functions', [counting.view], body),
    /** @param {import('./tree.js').TreeNode} tree @param {string} about says whose it is */
    show(tree, about) {
      [root, subject] = [tree, about];
      draw();
    },
  };
}
