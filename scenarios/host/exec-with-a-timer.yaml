about: A CPU timer's tick is on its way at an exec. The exec itself deletes both.
sampler: {clock: cpu, latency: 400us}
isolates:
  app: [{fork: [{start: own}, {work: 1200us}], then: exec}]
expect:
  - {check: default-action, count: 0}
