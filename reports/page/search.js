// One search for the whole page: any part of a function's name or file, in either case.
import { element, isOurKey, listen } from './dom.js';
import { printedName } from './format.js';
import { fullName } from './functions.js';

const searches = new EventTarget();
let query = '';

/** @param {string} text */
const searchable = (text) => printedName(text).toLowerCase().replace(/\s+/g, ' ').trim();

export const isSearching = () => query !== '';
/** @param {import('./functions.js').Identity} identity */
export const isFound = (identity) => isSearching() && [fullName(identity), `${identity.name} ${identity.whereInShort}`]
  .some((text) => searchable(text).includes(query));
/** @param {() => void} listener */
export const onSearch = (listener) => listen(searches, 'input', () => listener());

export function searchBox() {
  const label = 'Find a function';
  const input = element('input', { type: 'search', placeholder: `${label}  /`, 'aria-label': label, value: query });
  input.addEventListener('input', () => {
    query = searchable(input.value);
    searches.dispatchEvent(new Event('input'));
  });
  input.addEventListener('keydown', (event) => event.key === 'Enter' && input.blur());
  listen(document, 'keydown', (event) => {
    if (event.key !== '/' || !isOurKey(event)) return;
    event.preventDefault();
    input.select();
  });
  return input;
}
