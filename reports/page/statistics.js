import { AT_TICKS, EXPECTED, OBSERVED, walkTree } from './tree.js';

const TAIL = 0.025;
const Z_OF_TAIL = 1.959964;
// The chance of no hit, about e to the minus this, must not underflow.
const EXACT_HITS_MAX = 400;

/** The fewest hits whose cumulative binomial chance reaches `level`. @param {number} level @param {number} share up to 0.5 @param {number} count */
function exactQuantile(level, share, count) {
  let chance = Math.exp(count * Math.log1p(-share));
  let hits = 0;
  for (let sum = chance; sum < level; sum += chance) {
    chance *= ((count - hits) / (hits + 1)) * (share / (1 - share));
    hits++;
  }
  return hits;
}

/**
 * The fewest and the most hits that chance allows: the binomial's 2.5% and 97.5% quantiles.
 * @param {number} share the true one @param {number} count of samples
 * @returns {number[]}
 */
export function chanceRange(share, count) {
  if (share > 0.5) return chanceRange(Math.max(0, 1 - share), count).map((misses) => count - misses).reverse();
  const mean = share * count;
  if (mean <= EXACT_HITS_MAX) return [TAIL, 1 - TAIL].map((level) => exactQuantile(level, share, count));
  const reach = Z_OF_TAIL * Math.sqrt(mean * (1 - share));
  return [Math.round(mean - reach), Math.round(mean + reach)];
}

/** Where no time passes, the truth is what ran at the ticks. @param {import('./tree.js').TreeNode} root */
export const trueSideOf = (root) => (root.total[EXPECTED] === 0 && root.total[AT_TICKS] > 0 ? AT_TICKS : EXPECTED);

/**
 * Each function's shares, largest first. One that recurses counts once in each stack.
 * @param {import('./tree.js').TreeNode} root
 * @param {boolean} withCallees
 */
export function functionShares(root, withCallees) {
  /** @type {Map<string, {identity: import('./functions.js').Identity, sum: number[]}>} */
  const sums = new Map();
  walkTree(root, ({ identity, total, self }, outermost) => {
    const weights = withCallees ? [...total, 0] : [...self, Math.max(0, self[OBSERVED] - self[AT_TICKS])];
    const sum = sums.get(identity.key)?.sum ?? [0, 0, 0, 0];
    if (outermost || !withCallees) sums.set(identity.key, { identity, sum: sum.map((weight, side) => weight + weights[side]) });
    return true;
  });
  const trueSide = trueSideOf(root);
  return [...sums.values()]
    .filter(({ sum }) => sum.some((weight) => weight > 0))
    .map(({ identity, sum }) => ({
      identity,
      samples: sum[OBSERVED],
      ticks: root.total[AT_TICKS] > 0 ? sum[AT_TICKS] : null,
      strays: sum[3], // samples whose whole stack was not that of a tick
      truth: sum[trueSide] / (root.total[trueSide] || 1),
      sampled: sum[OBSERVED] / (root.total[OBSERVED] || 1),
    }))
    .sort((a, b) => Math.max(b.truth, b.sampled) - Math.max(a.truth, a.sampled));
}
