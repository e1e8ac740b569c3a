about: >
  A precise timer delivers every tick.
sampler: {clock: cpu, granularity: 0ms}
functions:
  main: [{call: parse}, {call: execute}]
  parse: [{work: 3ms}]
  execute: [{work: 17ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;parse", self: 3}
  - {stack: "main;execute", self: 17}
  - {counter: os_merged, count: 0}
