about: Each stack is shallower than the last, whose outer addresses are still in the ring's slot. None may show.
profiler: {max_depth: 5}
functions:
  f: [{work: 1ms}]
isolates:
  app: [{call: f, depth: 7}, {call: f, depth: 5}, {call: f, depth: 4}, {call: f, depth: 3}, {call: f}]
expect:
  - {stack: "(truncated);f;f;f;f;f", self: 1}
  - {stack: "f;f;f;f;f", self: 1}
  - {stack: "f;f;f;f", self: 1}
  - {stack: "f;f;f", self: 1}
  - {stack: f, self: 1}
