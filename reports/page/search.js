// One search for the whole page: any part of a function's name, in either case.
import { element, isOurKey } from './dom.js';
import { printedName } from './format.js';

/** @type {(() => void)[]} */
const searchListeners = [];
let query = '';

export const isSearching = () => query !== '';
/** @param {string} name */
export const isFound = (name) => isSearching() && printedName(name).toLowerCase().includes(query);
/** @param {() => void} listener */
export const onSearch = (listener) => searchListeners.push(listener);

export function searchBox() {
  const label = 'Find a function';
  const input = element('input', { type: 'search', placeholder: `${label}  /`, 'aria-label': label });
  input.addEventListener('input', () => {
    query = printedName(input.value).toLowerCase();
    for (const listener of searchListeners) listener();
  });
  input.addEventListener('keydown', (event) => event.key === 'Enter' && input.blur());
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || !isOurKey(event)) return;
    event.preventDefault();
    input.select();
  });
  return input;
}
