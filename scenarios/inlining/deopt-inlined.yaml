about: >
  A deopt two inlined functions deep is put on the optimised function's node, with three positions,
  innermost first. One frame becomes three, and each returns.
functions:
  outer: {script: a.js, line: 10, body: [{call: middle}, {work: 1ms}]}
  middle: {script: b.js, line: 20, body: [{call: inner}, {work: 2ms}]}
  inner: {script: c.js, line: 30, body: [{work: 1ms}, {deopt: wrong map}, {work: 3ms}]}
isolates:
  app: [{optimize: outer, inline: [middle, inner]}, {call: outer}]
expect:
  - {stack: outer, deopts: 1, reason: wrong map, frames: "c.js:32;b.js:21;a.js:11"}
  - {stack: "outer;middle;inner", self: 4, deopts: 0, reason: wrong map}
  - {stack: "outer;middle", self: 2}
  - {stack: outer, self: 1}
