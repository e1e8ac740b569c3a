// The page of `hunt --html`: a failing schedule, with a lane for each thread.
import { element, legend, section, table, tableRow } from './dom.js';
import { failureText } from './failure.js';
import { formatTime } from './format.js';

/** @param {StoryLine} line @param {string[]} threads */
function storyRow({ mark, timeNs, thread, text, source }, threads) {
  if (mark === 'gap') return element('tr', { class: 'gap' }, element('td', { colspan: String(threads.length + 1) }, text));
  const entry = element('div', {}, mark === 'deviation' && '▶ ', text, source && element('small', {}, source));
  return tableRow([formatTime(timeNs), ...threads.map((lane) => lane === thread && entry)], mark);
}

/** @param {HuntPage} page @returns {import('./main.js').Layout} */
export function huntPage({ summary, failure, lines }) {
  const threads = [...new Set(lines.filter((line) => line.mark !== 'gap').map((line) => line.thread))];
  const story = lines.length > 0 && section('story', 'The schedule', [],
    legend('Read downwards: one thread acts at a time. ▶ marks where the hunt left the default schedule.'),
    table(['Time', ...threads.map((name) => name || '(process)')], lines.map((line) => storyRow(line, threads))));
  return { tools: [], body: [element('p', { class: 'about lines' }, summary.trim()), failure && failureText(failure), story] };
}
