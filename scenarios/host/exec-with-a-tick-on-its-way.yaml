about: >
  A process that is being profiled calls exec. Its one tick was sent at 1 ms and would arrive at 1.4 ms,
  in a new program that has no handler.
sampler: {latency: 400us}
isolates:
  app: [{fork: [{start: own}, {work: 1200us}], then: exec}]
expect:
  - {check: default-action, count: 0}
hunt: {runs: 100}
