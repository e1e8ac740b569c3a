about: >
  Real-time signals queue, so none is sent while one is on its way. Each takes 2.5 ms, and only those of 1, 4
  and 7 ms go out. An exec that fails discards the last, and the next goes out at once, at 8 ms.
profiler: core-deferred
sampler: {latency: 2500us}
isolates:
  app: [{work: 7200us}, {exec: fails}, {work: 3400us}]
expect:
  - {stack: (program), self: 3}
  - {counter: sent_by_processor, count: 4}
  - {counter: os_discarded, count: 1}
hunt: {runs: 100}
