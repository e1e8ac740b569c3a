about: >
  With no entry frame to stop at, frame pointers lead through the natives to the embedder's own
  code, and only there is a stack whole. A native with junk in fp cuts it.
vm: {entry_frames: private}
functions:
  main:
    - work: 1ms
    - native: sort
      do: [{work: 2ms}, {call: compare}]
    - native: each
      frame_pointer: junk
      do: [{work: 5ms}, {call: visit}]
  compare: [{work: 3ms}, {call: stub}]
  stub: {kind: stub, body: [{work: 4ms}]}
  visit: [{work: 6ms}]
isolates:
  app: [{work: 7ms}, {call: main}, {idle: 8ms}]
expect:
  - {stack: "main", self: 1}
  - {stack: "main;sort", self: 2}
  - {stack: "main;sort;compare", self: 3}
  - {stack: "main;sort;compare;stub", self: 4}
  - {stack: "(truncated);each", self: 5}
  - {stack: "(truncated);each;visit", self: 6}
  - {stack: "(program)", self: 7}
  - {stack: "(idle)", self: 8}
  - {counter: cut_frame, count: 11}
  - {counter: walk_exit, count: 0}
