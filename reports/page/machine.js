// What a profiler has to go on at one tick.
import { element, legend, panel, scroller, table, tableRow } from './dom.js';
import { formatCount } from './format.js';
import { whereNote } from './functions.js';

/** @typedef {import('./recording.js').Recording} Recording */

/** Long addresses differ in their last digits, so those stand out. @param {string} text */
function address(text) {
  return element('code', {}, element('span', { class: 'quiet' }, text.slice(0, -4)), text.slice(-4));
}

/** @param {number} omitted */
export const omission = (omitted) => omitted > 0 && legend(`… and ${formatCount(omitted)} more`);

/** @param {Recording} recording @param {Call} call */
export function describeCall(recording, call) {
  const { name, line, inlined } = call;
  const notes = [line && `script line ${line}`, inlined && 'inlined'].filter(Boolean).join(', ');
  return [name, whereNote(recording.identityOf(call)), notes && element('small', {}, notes)];
}

/** @param {Code} code */
const describeCode = (code) => `${code.name}${code.optimized ? ' (optimised)' : ''}`;

/** @param {Recording} recording @param {Machine} machine */
export function registersPanel(recording, machine) {
  const { state, tag, entryFp, exitFp, anchor } = recording.part(machine.published);
  const rows = [
    ['pc', address(machine.pc), 'the next instruction'],
    ['sp', address(machine.sp), 'the newest stack word'],
    ['fp', address(machine.fp), 'where a walk starts'],
    ['state', state, 'what the VM is doing'],
    ['entry_fp', address(entryFp), 'where C last called in'],
    ['exit_fp', address(exitFp), 'where it called C, if it is there'],
  ];
  if (anchor[0] !== '0x0') rows.push(...['pc', 'return address', 'fp'].map((name, i) => ['anchor', address(anchor[i]), `a stand-in ${name}`]));
  if (tag !== 'default') rows.push(['tag', tag, 'set by the program']);
  return panel('registers', 'Registers and published fields', 'What the signal handler is given.',
    table(['Name', 'Value', 'Meaning'], rows.map((cells) => tableRow(cells))));
}

/** @param {Recording} recording @param {Machine} machine */
export function wordsPanel(recording, machine) {
  const { rows, omitted } = recording.list(machine.words);
  const lines = rows.map((word, i) => {
    const pointers = [word.address === machine.sp && 'sp', word.address === machine.fp && 'fp'].filter(Boolean);
    const kinds = [word.junk ? 'quiet' : '', word.frame === rows[i - 1]?.frame ? 'joined' : ''];
    return tableRow([element('b', {}, pointers.length > 0 && `${pointers.join(' ')} →`), address(word.address),
      address(word.value), `${word.role} ${word.name}`], kinds.join(' '));
  });
  return panel('words', 'Stack memory', 'From sp upwards, with a rule between frames. The profiler sees only the numbers.',
    lines.length > 0 ? table(['', 'Address', 'Value', 'Meaning'], lines) : legend('sp points at none of the VM’s frames.'),
    omission(omitted));
}

/** @param {Recording} recording @param {Machine} machine */
export function walkPanel(recording, machine) {
  const { rows, omitted } = recording.list(machine.frames);
  const steps = rows.map((frame, i) => {
    const calls = recording.list(frame.calls).rows.flatMap((call, n) => [n > 0 && ' in ', ...describeCall(recording, call)]);
    const innermost = frame.address === machine.pc ? 'pc ' : 'stopped at ';
    const source = frame.interpreted ? 'bytecode at ' : i > 0 ? 'return address ' : innermost;
    return element('li', { class: frame.hidden ? 'quiet' : '' },
      element('b', {}, calls), recording.part(frame.code).optimized && element('small', {}, 'optimised code'),
      frame.hidden && element('small', {}, 'in no profile'),
      element('div', {}, source, address(frame.address)),
      frame.rule && element('div', { class: 'note' }, `Take care: ${frame.rule}.`));
  });
  return panel('walk', 'The walk', 'What a faultless walk finds, frame by frame.',
    steps.length > 0 ? scroller(element('ol', {}, steps)) : legend('The thread has no frame.'), omission(omitted));
}

/** @param {Recording} recording @param {Machine} machine */
export function codeMapPanel(recording, machine) {
  const { rows, omitted } = recording.list(machine.codes);
  const starts = recording.list(machine.frames).rows.map((frame) => recording.part(frame.code).start);
  const lines = rows.map((code) => {
    const frame = starts.indexOf(code.start) + 1;
    return tableRow([address(code.start), String(BigInt(code.end) - BigInt(code.start)), describeCode(code),
      frame > 0 && String(frame)], frame > 0 ? '' : 'quiet');
  });
  return panel('codes', 'Code map', 'What turns an address into a name, as it stood at this tick.',
    table(['Start', 'Bytes', 'Code', 'Frame'], lines), omission(omitted));
}
