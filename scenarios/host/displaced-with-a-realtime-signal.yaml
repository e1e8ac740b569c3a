about: >
  The program's handler swallows a real-time tick, and no more are sent while one is unanswered. Once the core's
  own handler is back, sampling goes on at once.
profiler: core-deferred
isolates:
  app: [{work: 2500us}, {displace: 3ms}, {work: 10ms}]
expect:
  - {stack: (program), self: 12}
  - {stack: (lost), self: 3}
hunt: {runs: 100}
