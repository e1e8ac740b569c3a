about: >
  The core reads the compiler's table of inlined calls, and records the deopt.
profiler: core
functions:
  sum: [{work: 1ms}, {call: square}]
  square: [{work: 3ms}, {deopt: not a small integer}, {work: 2ms}]
isolates:
  app: [{optimize: sum, inline: [square]}, {call: sum}]
expect:
  - {stack: sum, self: 1, deopts: 1, reason: not a small integer}
  - {stack: "sum;square", self: 5}
  - {verdict: exact, count: 6}
