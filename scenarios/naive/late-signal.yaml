about: The stop puts the default action back, so a signal that is still on its way kills the process.
profiler: naive
sampler: {latency: 500us}
isolates:
  app: [{start: p}, {work: 1200us}, {stop: p}, {work: 1ms}]
expect:
  - {check: default-action}
  - {counter: os_raised, count: 1}
  - {counter: os_delivered, count: 0}
