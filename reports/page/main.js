import { element } from './dom.js';
import { failurePage, indexPage } from './failure.js';
import { huntPage } from './lanes.js';
import { showLesson } from './lesson.js';
import { runPage } from './run.js';

/**
 * @typedef {object} Layout
 * @property {import('./dom.js').Child[]} tools for the header
 * @property {import('./dom.js').Child[]} body
 * @property {() => void} [shown] for what needs the page to have been laid out
 */

/** @param {PageData} page @returns {Layout} */
function layOutPage(page) {
  switch (page.kind) {
    case 'run': return runPage(page);
    case 'index': return indexPage(page);
    case 'failure': return failurePage(page);
    case 'hunt': return huntPage(page);
  }
}

function main() {
  /** @type {PageData | Lesson} */
  const page = JSON.parse(document.getElementById('data')?.textContent ?? '');
  if (page.kind === 'lesson') return showLesson(page);
  const { tools, body, shown } = layOutPage(page);
  document.title = `${page.title} · profsim`;
  document.body.append(element('header', {}, element('h1', {}, page.title), element('nav', {}, tools)), element('main', {}, body));
  shown?.();
}

main();
