about: A CPU timer that is checked every 4 ms overruns by three periods each time.
sampler: {clock: cpu, granularity: 4ms}
functions:
  main: [{work: 12ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 3}
  - {counter: lost_missed, count: 9}
