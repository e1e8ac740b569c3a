about: >
  You ask for a tick every 1 ms, and the kernel looks at its timers every 4 ms. What do you get?
sampler: {clock: cpu, granularity: 4ms}
functions:
  main: [{call: parse}, {call: execute}]
  parse: [{work: 3ms}]
  execute: [{work: 17ms}]
isolates:
  app: [{call: main}]
expect:
  # The timer fires at 4, 8, 12, 16 and 20 ms, each time for four periods.
  - {stack: "main;parse", absent: true}
  - {stack: "main;execute", self: 5}
  - {counter: os_raised, count: 20}
  - {counter: os_merged, count: 15}
  - {counter: lost_missed, count: 15}
