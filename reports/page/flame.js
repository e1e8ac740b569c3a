// Flame graphs of one tree, side by side, that zoom together. Callers are on top, as on the timeline.
import { button, element, fill, isOurKey, legend, panel, place, section } from './dom.js';
import { formatShare, tintOf } from './format.js';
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
  for (let i = boxes.length - 1; i < boxes.length && whole > 0; i++) {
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

/** @param {TreeNode} root @param {number} side */
function foundShare(root, side) {
  let found = 0;
  walkTree(root, (node) => {
    if (isFound(node.name)) found += node.total[side];
    return !isFound(node.name);
  });
  return found / (root.total[side] || 1);
}

/** A graph is one stop for Tab, and the arrow keys move within it. @param {KeyboardEvent} event */
function moveInFlame(event) {
  const from = event.target;
  if (!(from instanceof HTMLElement) || !event.key.startsWith('Arrow') || !isOurKey(event)) return;
  const back = event.key === 'ArrowLeft' || event.key === 'ArrowUp';
  const to = back ? from.previousElementSibling : from.nextElementSibling;
  event.preventDefault();
  if (to instanceof HTMLElement) to.focus();
}

/** @param {TreeNode} root @param {TreeNode} node @param {FlameSide} side */
function flameButton(root, node, { side, amount, look }) {
  const share = formatShare(node.total[side] / (root.total[side] || 1));
  const { tint, label } = look?.(node) ?? { tint: tintOf(node.parent ? node.name : '()'), label: share };
  const title = `${node.name}: ${share}, ${amount(node.total[side])}; in itself ${amount(node.self[side])}`;
  const made = element('button', { type: 'button', title, 'aria-label': title, tabindex: '-1' },
    element('span', {}, node.name), element('small', {}, label));
  made.style.setProperty('--tint', tint);
  if (isSearching() && node.parent) made.className = isFound(node.name) ? 'found' : 'dim';
  return made;
}

/** @param {TreeNode} root @param {TreeNode} zoomed @param {FlameSide} side @param {(node: TreeNode) => void} zoom */
function flameGraph(root, zoomed, side, zoom) {
  const boxes = layOutFlame(zoomed, side.side);
  const rows = boxes[boxes.length - 1].row + 1;
  const graph = element('div', { class: 'flame' }, boxes.map(({ node, row, left, width }) => {
    const box = place(flameButton(root, node, side), left, width);
    box.style.top = `${row * FLAME_ROW_REM}rem`;
    if (node === zoomed) box.tabIndex = 0;
    box.addEventListener('click', () => zoom(node));
    return box;
  }));
  graph.style.height = `${rows * FLAME_ROW_REM}rem`;
  graph.addEventListener('keydown', moveInFlame);

  const found = isSearching() ? `; ${formatShare(foundShare(root, side.side))} found` : '';
  return panel(`flame-${side.side}`, `${side.title}: ${side.amount(zoomed.total[side.side])}${found}`, '',
    element('div', { class: 'scroll' }, graph),
    rows > FLAME_ROWS_MAX && legend('Zoom into one of the last frames to see deeper.'));
}

/** @param {string} about @param {FlameSide[]} sides */
export function flameView(about, sides) {
  const graphs = element('div', { class: 'columns' });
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
    view: section('flames', sides.length > 1 ? 'Flame graphs' : 'Flame graph', [reset], legend(about), graphs),
    /** @param {TreeNode} tree */
    show: (tree) => zoom((root = tree)),
  };
}
