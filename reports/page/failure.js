// The pages of `check --html`: an index, and one for each failure.
import { element, legend, section, table, tableRow } from './dom.js';
import { flameView } from './flame.js';
import { formatCount, plural } from './format.js';
import { goldenStacks } from './golden.js';
import { searchBox } from './search.js';
import { EXPECTED, OBSERVED, buildTree } from './tree.js';

/** @param {import('./tree.js').TreeNode} node */
function lookOfChange(node) {
  const change = node.self[OBSERVED] - node.self[EXPECTED];
  if (change === 0) return { tint: '220 6%', label: '' };
  return { tint: change > 0 ? '15 85%' : '210 85%', label: `${change > 0 ? '+' : '−'}${formatCount(Math.abs(change))}` };
}

/** @param {FailurePage} page */
function differenceView({ golden, actual }) {
  if (!actual) return section('flames', 'Flame graphs', [], legend('The scenario gave no profile.'));
  const rows = goldenStacks([golden, actual]);
  const amount = (/** @type {number} */ count) => plural(count, 'sample');
  const about = rows.some((row) => row[2] !== row[3])
    ? 'Orange (+) has more samples of its own than in the golden, blue (−) has fewer, and grey has the same. Click a frame to zoom.'
    : 'Every stack has the count that the golden gives it, so the failure lies elsewhere.';
  const flames = flameView('Flame graphs', about);
  flames.show(buildTree({ stacks: rows }), [
    { title: golden ? 'Golden' : 'No golden', side: EXPECTED, amount, look: lookOfChange },
    { title: 'This run', side: OBSERVED, amount, look: lookOfChange },
  ]);
  return flames.view;
}

/** Colours the lines of each unified diff, and of each error. @param {string} text */
export function failureText(text) {
  let inDiff = false;
  const lines = text.split(/(?<=\n)/).map((line) => {
    inDiff = /^(--- |@@ )/.test(line) || (inDiff && /^[-+ ]/.test(line));
    const kind = inDiff ? { '+': 'added', '-': 'removed', '@': 'quiet' }[line[0]] : /^\S.*\berror: /i.test(line) && 'wrong';
    return kind ? element('span', { class: kind }, line) : line;
  });
  return section('failure', 'The failure', [], element('pre', {}, lines));
}

/** @param {FailurePage} page @returns {import('./main.js').Layout} */
export function failurePage(page) {
  return {
    tools: [element('a', { href: 'index.html' }, 'All results'), page.actual && searchBox()],
    body: [element('p', { class: 'alert' }, element('b', {}, 'Failed: '), page.reasons), differenceView(page), failureText(page.text)],
  };
}

/** @param {IndexPage} page @returns {import('./main.js').Layout} */
export function indexPage({ results }) {
  const failed = results.flatMap(({ path, reasons, page }) => (page
    ? [tableRow([element('b', { class: 'wrong' }, '✕ failed'), element('a', { href: page }, path), reasons])] : []));
  const passed = results.filter(({ page }) => !page).map(({ path }) => tableRow(['✓ passed', path, '']));
  return {
    tools: [],
    body: [section('results', `${formatCount(passed.length)} passed, ${formatCount(failed.length)} failed`, [],
      legend('Failures come first, and each has a page.'), table(['Result', 'Scenario', 'Why'], [...failed, ...passed]))],
  };
}
