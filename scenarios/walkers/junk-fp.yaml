about: >
  Three natives keep junk in fp. An exit frame or an anchor makes that harmless. With neither, the
  sample keeps the leaf and is marked as cut.
functions:
  main: [{call: f}]
  f:
    - {native: framed, frame_pointer: junk, do: [{work: 1ms}]}
    - {native: fast, exit: fast, frame_pointer: junk, do: [{work: 2ms}]}
    - {native: bare, exit: none, frame_pointer: junk, do: [{work: 4ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;f;framed", self: 1}
  - {stack: "main;f;fast", self: 2}
  - {stack: "(truncated);bare", self: 4}
  - {counter: cut_frame, count: 4}
