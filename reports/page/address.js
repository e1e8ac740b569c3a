// What the reader has chosen, kept in the address as `#tick=3&profile=app`.

// Browsers ignore or refuse more changes than about this, which a held key would make.
const ADDRESS_WRITES_MAX = 80;
const ADDRESS_WINDOW_MS = 10000;
const ADDRESS_DELAY_MS = 500;

const readAddress = () => new URLSearchParams(location.hash.slice(1));
let choices = readAddress();
let recentWrites = 0;
let lateWrite = 0;

addEventListener('hashchange', () => (choices = readAddress()));

function writeAddress() {
  recentWrites++;
  setTimeout(() => recentWrites--, ADDRESS_WINDOW_MS);
  history.replaceState(null, '', `#${new URLSearchParams([...choices].filter(([, value]) => value))}`);
}

/** @param {string} name */
export const remembered = (name) => choices.get(name) || null;

/** @param {Record<string, string>} changes an empty value forgets the name */
export function remember(changes) {
  for (const [name, value] of Object.entries(changes)) choices.set(name, value);
  clearTimeout(lateWrite);
  if (recentWrites < ADDRESS_WRITES_MAX) writeAddress();
  else lateWrite = setTimeout(writeAddress, ADDRESS_DELAY_MS);
}
