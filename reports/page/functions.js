// What tells one function from another: its name, and where it is defined.
import { element } from './dom.js';
import { printedName } from './format.js';

/** @typedef {ReturnType<typeof identify>} Identity */

/** @param {string} name @param {string} [script] @param {number} [line] @param {number} [column] */
export function identify(name, script = '', line = 0, column = 0) {
  const position = line > 0 ? `:${line}${column > 1 ? `:${column}` : ''}` : '';
  const where = script && `${script}${position}`;
  return {
    name,
    where,
    whereInShort: script && `${script.slice(script.lastIndexOf('/') + 1)}${position}`,
    key: where ? `${printedName(name)}\n${where}` : printedName(name),
  };
}

/** @param {Identity} identity */
export const fullName = ({ name, where }) => (where ? `${name} ${where}` : name);

/** The file and line, to stand after a name. @param {Identity} identity */
export const whereNote = ({ name, where, whereInShort }) => where && whereInShort !== name
  && element('small', { class: 'where', title: where }, whereInShort);

/** @type {Map<string, number>} */
const hues = new Map();

/**
 * A function has one colour in every view. The golden angle keeps the first few far apart, and
 * states such as (idle) are grey.
 * @param {string} key
 */
export function tintOf(key) {
  if (/^\(.*\)$/.test(key)) return '220 6%';
  if (!hues.has(key)) hues.set(key, Math.round(210 + 137.5 * hues.size) % 360);
  return `${hues.get(key)} 48%`;
}
