about: >
  The core leaves the signal ignored, so the late one is discarded.
profiler: core
sampler: {latency: 500us}
isolates:
  app: [{start: p}, {work: 1.2ms}, {stop: p}, {work: 1ms}]
expect:
  - {counter: os_raised, count: 1}
  - {counter: os_discarded, count: 1}
  - {counter: lost_unanswered, count: 1}
