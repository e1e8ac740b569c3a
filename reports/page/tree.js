// A call tree with two weights: the truth and the samples, or a golden and a run.
// Nothing here recurses, since a stack may be deeper than JavaScript's own.

/**
 * @typedef {object} TreeNode
 * @property {string} name
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children by name
 * @property {number[]} self for each side
 * @property {number[]} total
 */

export const EXPECTED = 0;
export const OBSERVED = 1;

/** @param {StackRow[]} rows @returns {TreeNode} the root */
export function buildTree(rows) {
  /** @type {TreeNode[]} */
  const nodes = [{ name: 'all', parent: null, children: [], self: [0, 0], total: [0, 0] }];
  for (const [parent, name, ...self] of rows) {
    const node = { name, parent: nodes[parent], children: [], self, total: [...self] };
    nodes[parent].children.push(node);
    nodes.push(node);
  }
  for (const node of [...nodes].reverse()) {
    node.children.sort((a, b) => (a.name < b.name ? -1 : 1));
    if (node.parent) for (const side of [EXPECTED, OBSERVED]) node.parent.total[side] += node.total[side];
  }
  return nodes[0];
}

/**
 * Visits every node below the root, callers first. `outermost` says that no caller has its name.
 * @param {TreeNode} root
 * @param {(node: TreeNode, outermost: boolean) => boolean} visit says whether to go on into it
 */
export function walkTree(root, visit) {
  const open = new Set();
  /** @type {(TreeNode | string)[]} */
  const pending = [...root.children].reverse();
  for (let next; (next = pending.pop()) !== undefined; ) {
    if (typeof next === 'string') {
      open.delete(next);
    } else if (visit(next, !open.has(next.name))) {
      if (!open.has(next.name)) pending.push(next.name);
      open.add(next.name);
      for (let i = next.children.length; i-- > 0; ) pending.push(next.children[i]);
    }
  }
}

/** @param {TreeNode} node @returns {TreeNode[]} from the root to the node */
export function pathTo(node) {
  const path = [node];
  for (let at = node.parent; at; at = at.parent) path.push(at);
  return path.reverse();
}
