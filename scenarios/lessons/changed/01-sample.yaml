about: >
  With a tick every 100 us, even the short function is seen.
sampler: {interval: 100us}
functions:
  main: [{call: load}, {call: verify}, {call: draw}]
  load: [{work: 2.5ms}]
  verify: [{work: 200us}]
  draw: [{work: 7.3ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;load", self: 25}
  - {stack: "main;verify", self: 2}
  - {stack: "main;draw", self: 73}
