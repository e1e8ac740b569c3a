about: >
  A callee invalidates its caller's code. The patched return address still names both functions
  there, and the deopt is recorded at the call when it returns.
functions:
  outer: {script: a.js, line: 10, body: [{call: middle}, {work: 1ms}]}
  middle: {script: a.js, line: 20, body: [{call: patch}, {work: 2ms}]}
  patch: [{deopt: prototype changed, of: outer}, {work: 4ms}]
isolates:
  app: [{optimize: outer, inline: [middle]}, {call: outer}]
expect:
  - {stack: "outer;middle;patch", self: 4}
  - {stack: "outer;middle", self: 2}
  - {stack: outer, self: 1, deopts: 1, reason: prototype changed, frames: "a.js:21;a.js:11"}
