import { EXPECTED, OBSERVED, walkTree } from './tree.js';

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

/**
 * Each function's shares, largest first. One that recurses counts once in each stack.
 * @param {import('./tree.js').TreeNode} root
 * @param {boolean} withCallees
 */
export function functionShares(root, withCallees) {
  /** @type {Map<string, number[]>} */
  const sums = new Map();
  walkTree(root, (node, outermost) => {
    const weights = withCallees ? node.total : node.self;
    const sum = sums.get(node.name) ?? [0, 0];
    if (outermost || !withCallees) sums.set(node.name, sum.map((weight, side) => weight + weights[side]));
    return true;
  });
  return [...sums]
    .map(([name, sum]) => ({
      name,
      samples: sum[OBSERVED],
      truth: sum[EXPECTED] / (root.total[EXPECTED] || 1),
      sampled: sum[OBSERVED] / (root.total[OBSERVED] || 1),
    }))
    .filter((row) => row.truth > 0 || row.sampled > 0)
    .sort((a, b) => Math.max(b.truth, b.sampled) - Math.max(a.truth, a.sampled));
}
