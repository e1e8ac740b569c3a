// Usage: node workload.js ROUNDS
// `third` takes a third of the time and `twoThirds` the rest, by doing the same work once and twice.
// That work calls builtins, is called back from them and from C++, throws, and makes garbage.
'use strict';

function mix(x) {
  return (Math.imul(x, 0x9e3779b1) >>> 7) & 0xffff;
}

function compare(a, b) {
  return mix(a) - mix(b);
}

function revive(key, value) {
  return typeof value === 'number' ? mix(value) : value;
}

function fail(value) {
  throw value;
}

function work(seed) {
  const items = [];
  for (let i = 0; i < 40; i++) items.push(mix(seed + i));
  const text = JSON.stringify(items.sort(compare));
  try {
    fail(JSON.parse(text, revive).length + text.replace(/\d,/g, '').length);
  } catch (length) {
    for (let i = 0; i < 3000; i++) seed = mix(seed + length + i);
  }
  return seed;
}

function third(seed) {
  for (let i = 0; i < 10; i++) seed = work(seed);
  return seed;
}

function twoThirds(seed) {
  for (let i = 0; i < 20; i++) seed = work(seed);
  return seed;
}

// One call for both keeps V8 from inlining them, which its code events would not tell.
function main(rounds) {
  const tasks = [third, twoThirds];
  for (let i = 0; i < 2 * rounds; i++) tasks[i % 2](i);
}

main(Number(process.argv[2]));
