// Under --stress-compaction, each collection moves the code and bytecode that then runs again.
'use strict';
const v8 = require('./v8.js');

function churn(rounds) {
  let sum = 0;

  for (let i = 0; i < rounds; i++) sum = (Math.imul(sum, 31) + i) & 0xffff;
  return sum;
}

function drive() {
  churn(1e6);
}

v8.neverOptimize(drive);
v8.optimize([churn], () => churn(10));
for (let round = 0; round < 6; round++) {
  globalThis.gc();
  v8.repeatFor(50, drive);
}
