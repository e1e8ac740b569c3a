about: >
  No event tells of C code, so the profiler looks up each address: the callee of an exit frame, an
  anchor, and the pc of a native that publishes nothing.
vm: {natives: unannounced}
functions:
  main:
    - {native: read, do: [{work: 1ms}, {call: callback}]}
    - {native: sqrt, exit: fast, do: [{work: 4ms}]}
    - {native: memcpy, exit: none, do: [{work: 8ms}]}
    - {native: crc, exit: none, frame_pointer: junk, do: [{work: 16ms}]}
  callback: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;read", self: 1}
  - {stack: "main;read;callback", self: 2}
  - {stack: "main;sqrt", self: 4}
  - {stack: "main;memcpy", self: 8}
  - {stack: "(truncated);crc", self: 16}
  - {counter: code_created, count: 4} # main, callback and the two stubs
