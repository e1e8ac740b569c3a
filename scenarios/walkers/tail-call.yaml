about: A tail call replaces its caller. At the jump itself the frame is gone, and main is recovered.
functions:
  main: [{call: f}]
  f: [{work: 1ms}, {signal: call}, {call: g, tail: true}]
  g: [{work: 3ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;f", self: 2, total: 2}
  - {stack: "main;g", self: 3}
  - {counter: callers_recovered, count: 1}
