// The page of `hunt --html`: a failing schedule, with a lane for each thread.
import { element, legend, listen, section, table, tableRow } from './dom.js';
import { failureText } from './failure.js';
import { formatTime } from './format.js';

const STORY_LANE_REM = 10; // any narrower is hard to read
/** @type {Record<string, string>} */
const STORY_GLYPHS = { deviation: '▶ ', violation: '✕ ' };

/** @param {StoryLine} line @param {string[]} threads */
function storyRow({ mark, timeNs, thread, text, source }, threads) {
  if (mark === 'gap') return element('tr', { class: 'gap' }, element('td', { colspan: String(threads.length + 1) }, text));
  const entry = element('div', { 'data-thread': thread }, STORY_GLYPHS[mark], text, source && element('small', {}, source));
  return tableRow([formatTime(timeNs), ...threads.map((lane) => lane === thread && entry)], mark);
}

/** A crash or a hang is no event of the run, so its end is marked for it. @param {StoryLine[]} lines */
function storyView(lines) {
  const threads = [...new Set(lines.filter((line) => line.mark !== 'gap').map((line) => line.thread))];
  const last = lines[lines.length - 1];
  /** @type {StoryLine[]} */
  const end = lines.some((line) => line.mark === 'violation') ? [] : [{ ...last, mark: 'violation', text: 'the run fails after this', source: '' }];
  const view = section('story', 'The schedule', [],
    legend('Read downwards: one thread acts at a time. ▶ marks where the hunt left the default schedule, and ✕ the failure.'),
    table(['Time', ...threads.map((name) => name || '(process)')], [...lines, ...end].map((line) => storyRow(line, threads))));
  const fit = () => view.classList.toggle('crowded', matchMedia(`(width < ${STORY_LANE_REM * (threads.length + 1)}rem)`).matches);
  fit();
  listen(window, 'resize', fit);
  return view;
}

/** @param {HuntPage} page @returns {import('./main.js').Layout} */
export function huntPage({ summary, failure, saved, lines }) {
  return {
    tools: [],
    body: [element('p', { id: 'summary', class: 'lines' }, summary.trim()),
      saved && element('p', { id: 'saved' }, 'The smallest scenario that fails in this way is saved as a test, in ', element('code', {}, saved), '.'),
      failure && failureText(failure), lines.length > 0 && storyView(lines)],
  };
}
