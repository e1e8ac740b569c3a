// Reads the call trees of golden files, as reports/write/lines.c writes them.

const PROFILE_LINE = /^profile "((?:[^"\\]|\\.)*)" of "((?:[^"\\]|\\.)*)"$/;
const NODE_LINE = /^( *)(?:\[(\d+)\] )?"((?:[^"\\]|\\.)*)" self (\d+) total /;

/** Escapes of control characters stay as they are, to be seen. @param {string} text */
const unquote = (text) => text.replace(/\\(["\\])/g, '$1');

/** Merges two files into one tree, with a frame for each profile. @param {string[]} texts @returns {StackRow[]} */
export function goldenStacks(texts) {
  /** @type {StackRow[]} */
  const rows = [];
  /** @type {Map<string, number>} */
  const ids = new Map();
  /** @param {number} parent @param {string} name */
  function child(parent, name) {
    const id = ids.get(`${parent} ${name}`) ?? rows.push([parent, name, 0, 0]);
    ids.set(`${parent} ${name}`, id);
    return id;
  }

  texts.forEach((text, side) => {
    /** @type {number[]} */
    let path = [];
    for (const line of text.split('\n')) {
      const [profile, node] = [PROFILE_LINE.exec(line), NODE_LINE.exec(line)];
      if (profile) path = [child(0, unquote(profile[1] === profile[2] ? profile[1] : `${profile[1]} of ${profile[2]}`))];
      if (!node || path.length === 0) continue;
      // A golden may have been edited, so its depths are not trusted.
      const depth = Math.min(path.length, node[2] ? Number(node[2]) : node[1].length >> 1);
      if (depth > 0) path.splice(depth, Infinity, child(path[depth - 1], unquote(node[3])));
      rows[path[depth] - 1][side === 0 ? 2 : 3] += Number(node[4]);
    }
  });
  return rows;
}
