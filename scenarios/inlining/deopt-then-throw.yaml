about: An exception lands in an inlined function whose code has been invalidated. It is rebuilt there.
functions:
  outer: [{call: guarded}, {work: 1ms}]
  guarded: [{try: [{call: fail}]}, {work: 2ms}]
  fail: [{deopt: map deprecated, of: outer}, {work: 4ms}, {throw: error}]
isolates:
  app: [{optimize: outer, inline: [guarded]}, {call: outer}]
expect:
  - {stack: "outer;guarded;fail", self: 4}
  - {stack: "outer;guarded", self: 2}
  - {stack: outer, self: 1, deopts: 1, reason: map deprecated}
