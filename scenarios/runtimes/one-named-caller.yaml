about: >
  A frame that comes by name has the same address for the core at each safepoint. So two samples with one such
  caller look alike, and the first's callers must not be kept for the second.
profiler: core-deferred
vm: {interpreter: own-stack}
functions:
  a: [{call: spin}]
  b: [{call: spin}]
  spin: [{repeat: 1, do: [{work: 1ms}]}]
isolates:
  app: [{compile: spin}, {repeat: 2, do: [{call: a}, {call: b}]}]
expect:
  - {stack: "a;spin", self: 2}
  - {stack: "b;spin", self: 2}
