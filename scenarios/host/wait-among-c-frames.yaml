about: With no exit frame to start from, the ticks of an announced wait are walked from the registers that it gave.
vm: {entry_frames: private}
functions:
  main: [{native: poll, do: [{idle: 3ms, announced: true}]}, {call: inner}]
  inner: [{native: read, do: [{idle: 2ms, announced: true}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;poll", self: 3}
  - {stack: "main;inner;read", self: 2}
  - {counter: waited, count: 5}
