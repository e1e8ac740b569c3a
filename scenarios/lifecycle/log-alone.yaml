about: With only the tick log on, the sampling thread sends. The profile before it has no ticks.
isolates:
  app:
    - start: empty
    - stop: empty
    - log: on
    - work: 5ms
    - log: off
    - work: 2ms
expect:
  - {counter: sent_by_sampler, count: 5}
  - {counter: sent_by_processor, count: 0}
  - {counter: logged, count: 5}
  - {stack: (program), self: 0}
