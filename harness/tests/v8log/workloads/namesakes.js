// Three callbacks with no name and two methods called run, each lighter than checksum. Summed by
// name, either group would outrank it.
'use strict';
const crypto = require('node:crypto');

const reader = { run(n) { let s = 0; for (let i = 0; i < n; i++) s = (s + i) % 7; return s; } };
const writer = { run(n) { let s = 0; for (let i = 0; i < n; i++) s = (s + i) % 11; return s; } };
function checksum(n) { let s = 0; for (let i = 0; i < n; i++) s = (s + i) % 23; return s; }
function derive(n) { return crypto.pbkdf2Sync('a', 'b', n / 100, 32, 'sha256'); }

function spend(work, ms) {
  for (const start = process.cpuUsage(); process.cpuUsage(start).user < ms * 1000;) work(3e5);
}
for (const work of [reader.run, writer.run, derive]) spend(work, 60);
spend((n) => { let s = 0; for (let i = 0; i < n; i++) s = (s + i) % 13; return s; }, 60);
spend((n) => { let s = 0; for (let i = 0; i < n; i++) s = (s + i) % 17; return s; }, 60);
spend((n) => { let s = 0; for (let i = 0; i < n; i++) s = (s + i) % 19; return s; }, 60);
spend(checksum, 90);
