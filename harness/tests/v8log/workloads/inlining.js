// `outer` runs optimised, with `middle` inlined into it and the hot `leaf` into that.
'use strict';
const v8 = require('./v8.js');

function leaf(seed, rounds) {
  for (let i = 0; i < rounds; i++) seed = (Math.imul(seed, 31) + i) & 0xffff;
  return seed;
}

function middle(seed, rounds) {
  return leaf(seed, rounds) ^ 1;
}

function outer(rounds) {
  return middle(7, rounds) + 1;
}

function drive() {
  outer(1e6);
}

v8.neverOptimize(drive);
v8.optimize([outer, middle, leaf], () => outer(10));
v8.repeatFor(300, drive);
