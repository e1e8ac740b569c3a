about: >
  A tick has room for 8 addresses more than max_depth, or three times as many for a native dump. Stacks
  on both sides of that, through natives or not, keep their innermost frames.
profiler: {max_depth: 2}
functions:
  f: [{work: 1ms}]
  g: [{native: each, do: [{call: f, depth: 10}, {call: f, depth: 9}, {call: f, depth: 11}, {call: h}]}]
  h: [{call: dumps, depth: 28}, {call: dumps, depth: 29}, {call: dumps, depth: 30}]
  dumps: [{dump: native}]
isolates:
  app: [{call: f, depth: 9}, {call: f, depth: 10}, {call: f, depth: 11}, {call: g}]
expect:
  - {stack: "(truncated);f;f", self: 6}
  - {counter: cut_depth, count: 6}
  - {counter: dumps, count: 3}
