about: >
  The profiler has stopped, and has put everything back as it was. How can it still kill the
  process?
profiler: naive
sampler: {latency: 500us}
isolates:
  app: [{start: p}, {work: 1.2ms}, {stop: p}, {work: 1ms}]
expect:
  # The signal is raised at 1 ms and arrives at 1.5 ms. The stop falls between the two.
  - {counter: os_raised, count: 1}
  - {counter: os_delivered, count: 0}
  - {check: default-action}
