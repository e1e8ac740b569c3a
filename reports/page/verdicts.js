// Each verdict has a shape and a word as well as a colour. Those that matter most come last.
import { element } from './dom.js';

/** @type {Record<Verdict, {glyph: string, meaning: string}>} */
export const VERDICTS = {
  unjudged: { glyph: '●', meaning: 'The profiler never reported on this tick.' },
  exact: { glyph: '●', meaning: 'The sample has the true frames, of the kinds that this profiler claims to see.' },
  partial: { glyph: '▲', meaning: 'The sample has the true innermost frames, and says that others are missing.' },
  declined: { glyph: '◇', meaning: 'The profiler gave no stack, and counted the loss.' },
  wrong: { glyph: '✕', meaning: 'The sample differs from the truth, and nothing in it says so.' },
};

/** @param {Verdict} verdict @param {string} [text] */
export function verdictBadge(verdict, text = verdict) {
  return element('span', { class: `verdict ${verdict}` }, `${VERDICTS[verdict].glyph} ${text}`);
}
