// A timeline's data, unpacked for drawing and for stepping.
import { formatTime } from './format.js';
import { identify } from './functions.js';

/** @typedef {Recording['ticks'][number]} Tick */
/** @typedef {Recording['threads'][number]} Thread */

/** The first index that passes, in a list whose failures all come first. @template T @param {T[]} list @param {(item: T) => boolean} passes */
export function firstIndex(list, passes) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Recording {
  /** @param {RunPage} page */
  constructor({ timeline: data, run }) {
    this.data = data;
    /** @type {Map<Call, import('./functions.js').Identity>} */
    this.identities = new Map();
    this.violationMarks = (run?.violations ?? []).map(([check, , timeNs]) => ({ timeNs, lengthNs: 0, kind: 'violation', text: `violation ${check}` }));
    this.ticks = data.ticks.map(([number, timeNs, thread, result, machine], index) => ({
      index, number, timeNs, thread, placeInInstant: 0,
      result: this.part(result),
      machine: machine === undefined ? null : this.part(machine),
    }));
    this.threads = data.threads.map((thread) => this.unpackThread(thread));
    for (const tick of this.ticks) {
      const { tickIndices } = this.threads[tick.thread];
      const previous = this.ticks[tickIndices[tickIndices.length - 1]];
      if (previous?.timeNs === tick.timeNs) tick.placeInInstant = previous.placeInInstant + 1;
      tickIndices.push(tick.index);
    }
    this.startNs = this.threads.reduce((least, thread) => Math.min(least, thread.startNs), Infinity);
    this.endNs = this.threads.flatMap(({ endNs, marks }) => [endNs, ...marks.map((mark) => mark.timeNs + mark.lengthNs)])
      .reduce((most, ns) => Math.max(most, ns), this.startNs + 1);
  }

  /** @template T @param {Part<T>} index */
  part(index) {
    return /** @type {T} */ (this.data.parts[index]);
  }

  /** @param {Call} call */
  identityOf(call) {
    const [script, line, column] = call.place ?? [];
    const identity = this.identities.get(call) ?? identify(call.name, script, line, column);
    this.identities.set(call, identity);
    return identity;
  }

  /** @template T @param {List<T>} index */
  list(index) {
    const { rows, total } = this.part(index);
    return { rows: rows.map((row) => this.part(row)), omitted: total - rows.length };
  }

  /** Each row has the calls at one depth, in order of time. @param {ThreadData} thread */
  unpackThread({ name, startNs, grainNs, lengthsNs, stacks, marks }) {
    /** @type {{call: Call, identity: import('./functions.js').Identity, startNs: number, endNs: number}[][]} */
    const rows = [[]];
    /** @type {Part<Call>[]} */
    let previous = [];
    let endNs = startNs;
    lengthsNs.forEach((lengthNs, span) => {
      const stack = this.part(stacks[span]);
      let goesOn = true;
      stack.forEach((call, depth) => {
        const row = (rows[depth] ??= []);
        goesOn &&= previous[depth] === call;
        if (goesOn) row[row.length - 1].endNs += lengthNs;
        else row.push({ call: this.part(call), identity: this.identityOf(this.part(call)), startNs: endNs, endNs: endNs + lengthNs });
      });
      previous = stack;
      endNs += lengthNs;
    });
    const unpacked = marks.map(([timeNs, kind, subject, note, lengthNs]) => {
      const later = lengthNs > 0 ? ` ${formatTime(lengthNs)} later` : '';
      return { timeNs, lengthNs, kind, text: `${kind} ${subject}${note && ` (${note}${later})`}` };
    }).concat(this.violationMarks);
    return { name, startNs, endNs, grainNs, rows, marks: unpacked, tickIndices: /** @type {number[]} */ ([]) };
  }
}
