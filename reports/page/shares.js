// The table that tells bias from noise.
import { button, choice, element, fill, legend, place, section, table, tableRow } from './dom.js';
import { formatCount, formatShare } from './format.js';
import { isFound, isSearching, onSearch } from './search.js';
import { chanceRange, functionShares } from './statistics.js';
import { OBSERVED } from './tree.js';

/** @typedef {ReturnType<typeof functionShares>[number]} ShareRow */

const SHARE_ROWS_AT_FIRST = 200;

/** @param {ShareRow} row @param {number} low @param {number} high */
function readingOf({ name, truth, sampled }, low, high) {
  if (name === '(lost)') return 'ticks that gave no stack';
  if (truth === 0) return '▲ sampled, but took no time';
  if (sampled > high) return '▲ too high for chance';
  return sampled < low ? '▼ too low for chance' : '';
}

/** @param {ShareRow} row @param {number} sampleCount */
function judgedRow(row, sampleCount) {
  const { name, truth, sampled, samples } = row;
  if (sampleCount === 0) return tableRow([name, '0', '', formatShare(truth), '', '', 'no samples']);
  const [low, high] = chanceRange(truth, sampleCount).map((hits) => hits / sampleCount);
  const reading = readingOf(row, low, high);
  const percent = (/** @type {number} */ share) => formatShare(share, sampleCount > 20000 ? 2 : 1);
  const gauge = element('div', { class: 'gauge', 'aria-hidden': 'true' },
    place(element('i', { class: 'band' }), low, high - low),
    place(element('i', { class: 'truth' }), truth, 0),
    place(element('i', { class: 'dot' }), sampled, 0));
  return tableRow([name, formatCount(samples), percent(sampled), percent(truth),
    `${percent(low)} to ${percent(high)}`, gauge, reading || 'within chance'], reading && 'outside');
}

/** @param {boolean} hasTruth */
export function sharesView(hasTruth) {
  const body = element('div');
  const headings = ['Function', 'Samples', 'Sampled share'];
  if (hasTruth) headings.push('True share', 'Chance allows (95%)', 'From 0 to 100%', 'Reading');
  let withCallees = false;
  /** @type {import('./tree.js').TreeNode} */ let root;

  function draw(most = SHARE_ROWS_AT_FIRST) {
    const all = functionShares(root, withCallees).filter((row) => !isSearching() || isFound(row.name));
    const rows = all.slice(0, most).map((row) => hasTruth
      ? judgedRow(row, root.total[OBSERVED])
      : tableRow([row.name, formatCount(row.samples), formatShare(row.sampled)]));
    fill(body, rows.length > 0 ? table(headings, rows) : legend('No function to show.'),
      all.length > most && button(`Show all ${formatCount(all.length)}`, () => draw(Infinity)));
  }
  const counting = choice('Count time', ['in the function itself', 'with its callees'], (index) => {
    withCallees = index === 1;
    draw();
  });
  onSearch(draw);

  const about = hasTruth
    ? 'With random samples, the sampled share (●) lands in the band around the true share (|) at least 19 times in 20. Far outside it is bias, which more samples will not cure.'
    : 'The share of all samples that each function has.';
  return {
    view: section('shares', hasTruth ? 'Bias or noise?' : 'Functions', [counting], legend(about), body),
    /** @param {import('./tree.js').TreeNode} tree */
    show(tree) {
      root = tree;
      draw();
    },
  };
}
