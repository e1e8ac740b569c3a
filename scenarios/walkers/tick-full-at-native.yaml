about: >
  A tick fills up just before a native, at it, or just after it, with many frames still to go. The ring
  has one slot, so an address too many would lie outside it. The log shows what each tick kept.
profiler: {max_depth: 2, ring: 1}
functions:
  f: [{work: 1ms}]
  g: [{native: each, do: [{call: f, depth: 9}, {call: f, depth: 10}, {call: f, depth: 11}]}]
isolates:
  app: [{log: on}, {call: g, depth: 20}]
expect:
  - {stack: "(truncated);f;f", self: 3}
  - {counter: cut_depth, count: 3}
