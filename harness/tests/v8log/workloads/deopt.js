// `total` runs optimised until the `weigh` inlined in it meets a new shape, three times over.
'use strict';
const v8 = require('./v8.js');

function weigh(item) {
  return item.weight; // the deopt
}

function total(item, rounds) {
  let sum = 0;

  for (let i = 0; i < rounds; i++) sum = (Math.imul(sum, 31) + weigh(item)) & 0xffff; // its caller
  return sum;
}

let item = { weight: 1 };

function drive() {
  total(item, 1e6);
}

v8.neverOptimize(drive);
for (const key of ['a', 'b', 'c']) {
  v8.optimize([total, weigh], () => total(item, 10));
  v8.repeatFor(100, drive);
  item = { [key]: 0, weight: 1 };
  total(item, 10);
}
