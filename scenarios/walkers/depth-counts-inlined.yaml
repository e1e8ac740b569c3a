about: Inlined functions count towards max_depth, so a cut can fall inside one machine frame.
profiler: {max_depth: 2}
functions:
  a: [{call: b}]
  b: [{work: 1ms}, {call: c}]
  c: [{work: 2ms}]
isolates:
  app: [{optimize: a, inline: [b, c]}, {call: a}]
expect:
  - {stack: "a;b", self: 1}
  - {stack: "(truncated);b;c", self: 2}
  - {counter: cut_depth, count: 2}
