// A call tree with a weight for each side: the truth and the samples, or a golden and a run.
// Nothing here recurses, since a stack may be deeper than JavaScript's own.
import { identify } from './functions.js';

/**
 * @typedef {object} TreeNode
 * @property {import('./functions.js').Identity} identity
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children by name
 * @property {number[]} self for each side
 * @property {number[]} total
 */

export const EXPECTED = 0;
export const OBSERVED = 1;
export const AT_TICKS = 2; // how many ticks truly fell there

/** @param {Stacks} profile @param {Stacks} [atTicks] @returns {TreeNode} the root */
export function buildTree(profile, atTicks) {
  /** @type {TreeNode[]} */
  const nodes = [{ identity: identify('all'), parent: null, children: [], self: [0, 0, 0], total: [0, 0, 0] }];
  /** @type {Map<string, number>} */
  const known = new Map();
  for (const source of atTicks ? [profile, atTicks] : [profile]) {
    const identities = source.functions?.map((row) => identify(...row)) ?? [];
    const ids = [0];
    for (const [parentRow, name, expected, observed, index = -1] of source.stacks) {
      const [parent, identity] = [nodes[ids[parentRow]], identities[index] ?? identify(name)];
      const key = `${ids[parentRow]} ${identity.key}`;
      const id = known.get(key) ?? nodes.length;
      if (id === nodes.length) parent.children.push(nodes[id] = { identity, parent, children: [], self: [0, 0, 0], total: [0, 0, 0] });
      known.set(key, id);
      ids.push(id);
      nodes[id].self[EXPECTED] += expected;
      nodes[id].self[source === profile ? OBSERVED : AT_TICKS] += observed;
    }
  }
  for (const node of [...nodes].reverse()) {
    node.children.sort((a, b) => (a.identity.key < b.identity.key ? -1 : 1));
    node.self.forEach((weight, side) => {
      node.total[side] += weight;
      if (node.parent) node.parent.total[side] += node.total[side];
    });
  }
  return nodes[0];
}

/**
 * Visits every node below the root, callers first. `outermost` says that no caller is the same function.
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
    } else if (visit(next, !open.has(next.identity.key))) {
      if (!open.has(next.identity.key)) pending.push(next.identity.key);
      open.add(next.identity.key);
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
