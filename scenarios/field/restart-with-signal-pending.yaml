about: >
  The profiler is restarted at 2.2 ms, with the signal of 2 ms still on its way. That one is
  discarded: it neither meets the default action nor goes into the second profile.
sampler: {latency: 500us}
isolates:
  app: [{start: first}, {work: 2.2ms}, {stop: first}, {start: second}, {work: 1.7ms}]
expect:
  - {profile: first, stack: (program), self: 1}
  - {profile: second, stack: (program), self: 1}
  - {counter: os_discarded, count: 1}
hunt: {runs: 200}
