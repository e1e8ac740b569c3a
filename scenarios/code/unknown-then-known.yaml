about: A tick meets code that the core had no memory to learn of. Code that later takes its place is named all the same.
functions:
  unknown: [{work: 1ms}]
  known: [{work: 2ms}]
isolates:
  app: [{memory: off}, {compile: unknown}, {memory: on}, {call: unknown}, {free: unknown}, {call: known}]
expect:
  - {stack: known, self: 2}
  - {counter: lost_unresolved, count: 1}
