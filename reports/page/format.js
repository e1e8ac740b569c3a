// Numbers and names as they are shown, the same in every locale.

/** @param {number} count */
export const formatCount = (count) => count.toLocaleString('en-US');

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} share @param {number} [decimals] */
export function formatShare(share, decimals = 1) {
  const least = 10 ** -decimals;
  return share > 0 && 200 * share < least ? `<${least.toFixed(decimals)}%` : `${(100 * share).toFixed(decimals)}%`;
}

/** @param {number} ns @param {number} [scaleNs] what picks the unit */
export function formatTime(ns, scaleNs = ns) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, scaleNs)) / 3));
  return `${Number((ns / 1000 ** power).toFixed(9))} ${['ns', 'µs', 'ms', 's'][power]}`;
}

/** @param {number} ns */
export const formatRoundTime = (ns) => formatTime(Number(ns.toPrecision(4)));

/** A name as a profile prints it. @param {string} name */
export const printedName = (name) => name.replaceAll(';', ':').replace(/\r\n|[\r\n]/g, ' ');
