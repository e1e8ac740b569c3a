import { EXPECTED, OBSERVED, walkTree } from './tree.js';

const Z_95 = 1.959964;

/** Wilson's 95% score interval. @param {number} share @param {number} count of samples, at least 1 */
export function wilsonInterval(share, count) {
  const pull = (Z_95 * Z_95) / count;
  const reach = Z_95 * Math.sqrt((share * (1 - share) + pull / 4) / count);
  const low = (share + pull / 2 - reach) / (1 + pull);
  const high = (share + pull / 2 + reach) / (1 + pull);
  // Rounding must not put a share of 0 or 1 outside its own interval.
  return [share === 0 ? 0 : low, share === 1 ? 1 : high];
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
