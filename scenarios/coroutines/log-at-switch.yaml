about: >
  In mid-switch a tick has no pc, and begins with the resumer's call. That call ends an inlined function,
  so the log must give an address inside it. The core follows frame pointers.
vm: {frames: fp, prices: {switch: 1ms}}
functions:
  main: [{call: inlined}, {work: 1ms}]
  inlined: [{resume: task}]
  task: []
isolates:
  app: [{log: on}, {optimize: main, inline: [inlined]}, {call: main}]
expect:
  - {stack: main, self: 1}
  - {stack: "main;inlined", self: 10..}
