about: >
  The native walker follows C frames from an entry frame to the exit frame that it saved. If that is wrong,
  or C code has left junk in fp, the stack is cut there.
profiler: {walker: native}
functions:
  main:
    - {native: each, do: [{call: damaged}]}
    - {native: sloppy, frame_pointer: junk, do: [{call: plain}]}
  damaged:
    - {corrupt: saved-exit-fp, with: loop, do: [{work: 1ms}]}
    - {corrupt: saved-exit-fp, with: outer, do: [{work: 2ms}]}
    - {corrupt: saved-exit-fp, with: unaligned, do: [{work: 4ms}]}
  plain: [{work: 8ms}]
isolates:
  app: [{log: on}, {call: main}]
expect:
  - {stack: (truncated), total: 15}
  - {stack: "(truncated);sloppy;plain", self: 8}
  - {counter: cut_frame, count: 13}
  - {counter: cut_unresolved, count: 2} # outer is the native's own frame, which names no callee
