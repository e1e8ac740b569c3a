about: A kernel that wakes sleepers every 4 ms gives one tick in four. The other three are counted.
sampler: {interval: 1ms, granularity: 4ms}
functions:
  main: [{work: 20ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 5}
  - {counter: lost_missed, count: 15}
