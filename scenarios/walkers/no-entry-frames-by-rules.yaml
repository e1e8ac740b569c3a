about: >
  With neither entry frames nor frame pointers, the frame rules lead through the natives to the
  embedder's own code. Code with no rules cuts the stack.
vm: {entry_frames: private, frames: sp}
functions:
  main: [{work: 1ms}, {native: sort, do: [{work: 2ms}, {call: compare}]}, {call: opaque}]
  compare: [{work: 3ms}]
  opaque: {frame_rules: missing, body: [{call: compare}]}
isolates:
  app: [{work: 4ms}, {call: main}]
expect:
  - {stack: "main", self: 1}
  - {stack: "main;sort", self: 2}
  - {stack: "main;sort;compare", self: 3}
  - {stack: "(truncated);opaque;compare", self: 3}
  - {stack: "(program)", self: 4}
  - {counter: cut_frame, count: 3}
