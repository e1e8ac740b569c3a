about: >
  Each way back into managed code puts two hidden stubs on the stack. A walk with no entry frames
  passes through them all, and still keeps max_depth frames that are shown.
vm: {entry_frames: private}
profiler: {max_depth: 13}
functions:
  a: [{native: n, do: [{call: b}]}]
  b: [{native: n, do: [{call: c}]}]
  c: [{native: n, do: [{call: d}]}]
  d: [{native: n, do: [{call: e}]}]
  e: [{native: n, do: [{call: f}]}]
  f: [{native: n, do: [{call: g}]}]
  g: [{work: 1ms}, {native: n, do: [{work: 2ms}]}]
isolates:
  app: [{call: a}]
expect:
  - {stack: "a;n;b;n;c;n;d;n;e;n;f;n;g", self: 1}
  - {stack: "(truncated);n;b;n;c;n;d;n;e;n;f;n;g;n", self: 2}
  - {counter: cut_depth, count: 2}
