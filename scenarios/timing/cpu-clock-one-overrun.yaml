about: A CPU timer that is checked every 2 ms overruns by one period each time, which is the least.
sampler: {clock: cpu, granularity: 2ms}
isolates:
  app: [{work: 6ms}]
expect:
  - {stack: (program), self: 3}
  - {counter: lost_missed, count: 3}
