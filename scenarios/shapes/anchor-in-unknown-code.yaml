about: >
  A native's anchor leads to a caller that has no frame rules. That caller is shown, but it might be a dispatch loop for
  all that the core knows, so the stack is cut there.
vm: {frames: sp}
functions:
  main: [{call: odd}]
  odd: {frame_rules: missing, body: [{native: sqrt, exit: fast, do: [{work: 2ms}]}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);odd;sqrt", self: 2}
  - {counter: cut_frame, count: 2}
