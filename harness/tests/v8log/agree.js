// Usage: node agree.js PREPROCESSED_JSON TICKS FUNCTION
// Fails unless V8's processor and print_ticks give the same JavaScript frames for 99% of the ticks.
// The same must hold of the ticks in FUNCTION alone, so that start-up cannot carry the test.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');

const [theirPath, ourPath, hotName] = process.argv.slice(2);
const { code, ticks } = JSON.parse(fs.readFileSync(theirPath, 'utf8'));
const ours = fs.readFileSync(ourPath, 'utf8').split('\n').slice(0, -1);

// A stack is pairs of a code's index and an offset.
const theirs = ticks.map(({ s }) =>
  s.filter((index, at) => at % 2 === 0 && code[index]?.type === 'JS')
    .map((index) => `${code[index].name}\t`)
    .join(''));

function requireAgreement(what, indices) {
  const differing = indices.filter((i) => ours[i] !== theirs[i]);
  const [first] = differing;

  console.log(`${what}: ${indices.length - differing.length} of ${indices.length} agree`);
  assert(indices.length >= 20, 'too few ticks to tell');
  assert(differing.length <= indices.length / 100,
    `tick ${first} is\n${ours[first]}\nand not\n${theirs[first]}`);
}

assert.strictEqual(ours.length, theirs.length);
const all = [...theirs.keys()];
requireAgreement('all ticks', all);
requireAgreement(`ticks in ${hotName}`, all.filter((i) => `\t${theirs[i]}`.includes(`\t${hotName} `)));
