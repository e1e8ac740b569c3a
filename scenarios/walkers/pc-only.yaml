about: The pc-only walker keeps the leaf and what it is inlined in, and marks every stack as cut.
profiler: {walker: pc-only}
functions:
  main: [{work: 1ms}, {call: f}]
  f: [{call: g}]
  g: [{work: 2ms}]
isolates:
  app: [{optimize: f, inline: [g]}, {call: main}]
expect:
  - {stack: "(truncated);main", self: 1}
  - {stack: "(truncated);f;g", self: 2}
  - {counter: walk_pc_only, count: 3}
  - {verdict: partial, count: 3}
