// Usage: node ranking.js REPORT PAGE SCRIPT
// Fails unless a page ranks the functions of SCRIPT as the report of node --prof-process does.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');

const [report, page] = process.argv.slice(2, 4).map((path) => fs.readFileSync(path, 'utf8'));
const script = process.argv[4];

// Gives `NAME SCRIPT:LINE:COLUMN TICKS` for each function, heaviest first.
function ranking(rows) {
  const sums = new Map();
  for (const [label, ticks] of rows) {
    if (ticks > 0 && label.includes(script)) sums.set(label, (sums.get(label) ?? 0) + ticks);
  }
  return [...sums].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).map((row) => row.join(' '));
}

// The report has a row for each tier.
const flat = report.split('[JavaScript]:')[1].split('[C++]:')[0];
const theirs = ranking([...flat.matchAll(/^ *(\d+) .*?% +\w+: [~^+*]?'?(.*)$/gm)]
  .map(([, ticks, label]) => [label.replace('<anonymous>', '(anonymous)'), Number(ticks)]));

const [{ functions, stacks }] = JSON.parse(page.match(/^<script[^>]*json[^>]*>(.*?)<\/script>/ms)[1]).profiles;
const ours = ranking(stacks.map(([, , , self, index]) => {
  const [name, ...place] = functions[index];
  return [`${name} ${place.join(':')}`, self];
}));

console.log(ours.join('\n'));
assert.deepStrictEqual(ours, theirs);
assert(ours.filter((row) => row.startsWith('(anonymous) ')).length >= 3, 'too few callbacks ran');
assert.strictEqual(ours.filter((row) => row.startsWith('run ')).length, 2);
