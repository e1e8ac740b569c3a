about: >
  One signal is in flight at the last stop, and another comes after it. Both are discarded, where
  the default action would have killed the process.
sampler: {latency: 500us}
isolates:
  app:
    - start: p
    - work: 2.2ms
    - stop: p
    - work: 1ms
    - signal: now
expect:
  - {stack: (program), self: 1}
  - {counter: os_raised, count: 3}
  - {counter: os_discarded, count: 2}
  - {counter: lost_unanswered, count: 1}
  - {counter: lost_late, count: 0}
