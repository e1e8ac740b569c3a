// Flame graphs of one tree, side by side, that zoom together. Callers are on top, as on the timeline.
import { button, element, fill, isOurKey, legend, panel, place, section } from './dom.js';
import { formatShare } from './format.js';
import { fullName, tintOf, whereNote } from './functions.js';
import { isFound, isSearching, onSearch } from './search.js';
import { pathTo, walkTree } from './tree.js';

/** @typedef {import('./tree.js').TreeNode} TreeNode */
/**
 * @typedef {object} FlameSide
 * @property {string} title
 * @property {number} side
 * @property {(weight: number) => string} amount
 * @property {(node: TreeNode) => {tint: string, label: string}} [look]
 */

const FLAME_ROW_REM = 1.6;
const FLAME_ROWS_MAX = 64;
const FLAME_CALLERS_SHOWN = 3;
const FLAME_NARROWEST = 0.002;

/** @param {TreeNode} zoomed @param {number} side */
function layOutFlame(zoomed, side) {
  const whole = zoomed.total[side];
  const path = pathTo(zoomed).slice(-1 - FLAME_CALLERS_SHOWN);
  const boxes = path.map((node, row) => ({ node, row, left: 0, width: 1 }));
  for (let i = boxes.length - 1; i < boxes.length; i++) {
    let { left } = boxes[i];
    const row = boxes[i].row + 1;
    for (const node of boxes[i].node.children) {
      const width = node.total[side] / whole;
      if (width >= FLAME_NARROWEST && row <= FLAME_ROWS_MAX) boxes.push({ node, row, left, width });
      left += width;
    }
  }
  return boxes;
}

/** Of what the graph shows, the share that has a found function on its stack. @param {TreeNode} zoomed @param {number} side */
function foundShare(zoomed, side) {
  if (pathTo(zoomed).slice(1).some((node) => isFound(node.identity))) return 1;
  let found = 0;
  walkTree(zoomed, (node) => {
    if (isFound(node.identity)) found += node.total[side];
    return !isFound(node.identity);
  });
  return found / zoomed.total[side];
}

/** The box that an arrow key leads to: the caller, the widest callee, or the next in the row. @param {ReturnType<typeof layOutFlame>} boxes @param {number} index @param {string} key */
function boxToward(boxes, index, key) {
  const { node, row } = boxes[index];
  if (key === 'ArrowUp') return boxes.find((box) => box.node === node.parent);
  if (key === 'ArrowDown') return boxes.filter((box) => box.node.parent === node).sort((a, b) => b.width - a.width)[0];
  const next = boxes[index + (key === 'ArrowLeft' ? -1 : 1)];
  return next?.row === row ? next : undefined;
}

/** @param {TreeNode} root @param {TreeNode} node @param {FlameSide} side */
function flameButton(root, node, { side, amount, look }) {
  const { identity } = node;
  const share = formatShare(node.total[side] / root.total[side]);
  const { tint, label } = look?.(node) ?? { tint: tintOf(node.parent ? identity.key : '()'), label: share };
  const title = `${fullName(identity)}: ${share}, ${amount(node.total[side])}; in itself ${amount(node.self[side])}`;
  const made = element('button', { type: 'button', title, 'aria-label': title, tabindex: '-1' },
    element('span', {}, identity.name), whereNote(identity), element('small', {}, label));
  made.style.setProperty('--tint', tint);
  if (isSearching() && node.parent) made.className = isFound(identity) ? 'found' : 'dim';
  return made;
}

/** @param {TreeNode} root @param {TreeNode} zoomed @param {FlameSide} side @param {(node: TreeNode) => void} zoom */
function flameGraph(root, zoomed, side, zoom) {
  const [id, heading] = [`flame-${side.side}`, `${side.title}: ${side.amount(zoomed.total[side.side])}`];
  if (zoomed.total[side.side] === 0) {
    return panel(id, heading, '', element('p', { tabindex: '0' }, zoomed.parent ? `Nothing here is in ${fullName(zoomed.identity)}.` : 'Nothing to draw.'));
  }

  const boxes = layOutFlame(zoomed, side.side);
  const rows = boxes[boxes.length - 1].row + 1;
  const buttons = boxes.map(({ node, row, left, width }, index) => {
    const box = place(flameButton(root, node, side), left, width);
    box.style.top = `${row * FLAME_ROW_REM}rem`;
    // A graph is one stop for Tab, and the arrow keys move within it.
    if (node === zoomed) box.tabIndex = 0;
    box.addEventListener('click', () => zoom(node));
    box.addEventListener('keydown', (event) => {
      if (!event.key.startsWith('Arrow') || !isOurKey(event)) return;
      const to = boxToward(boxes, index, event.key);
      event.preventDefault();
      if (to) buttons[boxes.indexOf(to)].focus();
    });
    return box;
  });
  const graph = element('div', { class: 'flame' }, buttons);
  graph.style.height = `${rows * FLAME_ROW_REM}rem`;

  const found = isSearching() ? `; ${formatShare(foundShare(zoomed, side.side))} found` : '';
  return panel(id, `${heading}${found}`, '', element('div', { class: 'scroll' }, graph),
    rows > FLAME_ROWS_MAX && legend('Zoom into one of the last frames to see deeper.'));
}

/** @param {string} title @param {string} about */
export function flameView(title, about) {
  const [graphs, subject] = [element('div', { class: 'columns' }), element('b')];
  /** @type {FlameSide[]} */ let sides;
  /** @type {TreeNode} */ let root;
  /** @type {TreeNode} */ let zoomed;

  /** @param {TreeNode} node */
  function zoom(node) {
    const focused = [...graphs.children].findIndex((graph) => graph.contains(document.activeElement));
    zoomed = node;
    reset.disabled = node === root;
    fill(graphs, sides.map((side) => flameGraph(root, zoomed, side, zoom)));
    const stop = graphs.children[focused]?.querySelector('[tabindex="0"]');
    if (stop instanceof HTMLElement) stop.focus({ preventScroll: true });
  }
  const reset = button('Show all', () => zoom(root));
  graphs.addEventListener('keydown', (event) => event.key === 'Escape' && zoom(root));
  onSearch(() => zoom(zoomed));

  return {
    view: section('flames', title, [reset], legend(subject, about), graphs),
    /** @param {TreeNode} tree @param {FlameSide[]} shown @param {string} [whose] */
    show(tree, shown, whose = '') {
      [root, sides] = [tree, shown];
      fill(subject, whose);
      zoom(root);
    },
  };
}
