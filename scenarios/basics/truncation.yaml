about: Stacks one under, at and one over max_depth. Only the last is cut, and it says so.
profiler: {max_depth: 3}
functions:
  a: [{call: b}]
  b: [{work: 1ms}, {call: c}]
  c: [{work: 2ms}, {call: d}]
  d: [{work: 4ms}]
isolates:
  app: [{call: a}]
expect:
  - {stack: "a;b", self: 1}
  - {stack: "a;b;c", self: 2, total: 2}
  - {stack: "(truncated);b;c;d", self: 4}
  - {counter: cut_depth, count: 4}
  - {verdict: exact, count: 3}
  - {verdict: partial, count: 4}
