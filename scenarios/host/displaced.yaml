about: >
  The program puts its own handler in the profiler's place for four intervals. The core notices, troubles
  that handler with only the first of those ticks, and shows all four as lost.
functions:
  main: [{work: 2500us}, {displace: 4ms}, {work: 3ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 5}
  - {stack: (lost), self: 4}
  - {counter: displaced, count: 4}
  - {counter: sent_by_processor, count: 6}
hunt: {runs: 100}
