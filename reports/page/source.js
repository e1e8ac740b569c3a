// The scenario's text, with the line that is running marked.
import { element, fill, panel, scroller } from './dom.js';

const SOURCE_LINES_AROUND = 500;
const SOURCE_LEGEND = 'At a tick, the marked line is the action that the thread had last begun. A “script line” is a line of the simulated script, not of this YAML file.';

/** @param {string} text */
export function sourceView(text) {
  // These are the line breaks that libyaml counts.
  const lines = text.trimEnd().split(/\r\n|[\r\n\u0085\u2028\u2029]/);
  const box = scroller();

  /** @param {number} current from 1, or 0 for none */
  function mark(current) {
    const first = Math.max(1, current - SOURCE_LINES_AROUND);
    const items = lines.slice(first - 1, first + 2 * SOURCE_LINES_AROUND).map((line) => element('li', {}, line || ' '));
    const item = items[current - first];
    const cut = first - 1 + items.length < lines.length;
    fill(box, element('ol', { start: String(first) }, items), cut && '…');
    if (!item) return;
    item.setAttribute('aria-current', 'true');
    box.scrollTop = item.offsetTop - box.clientHeight / 2;
  }
  mark(0);
  return { view: panel('source', 'Scenario', SOURCE_LEGEND, box), mark };
}
