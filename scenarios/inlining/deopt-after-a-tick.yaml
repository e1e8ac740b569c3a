about: >
  A lazy deopt is reported from the same callers as the tick just before it. They must be resolved again, to find the
  frame of the code among them.
functions:
  main: [{optimize: outer}, {call: outer}]
  outer: [{call: middle}]
  middle: [{call: inner}]
  inner: [{work: 1ms}, {deopt: map, of: outer}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;outer", deopts: 1, reason: map}
  - {stack: "main;outer;middle;inner", self: 1}
