about: Both handovers fall at the very instant of a tick, which is neither doubled nor lost.
isolates:
  app:
    - log: on
    - work: 2ms
    - start: p
    - work: 3ms
    - stop: p
    - work: 4ms
    - log: off
expect:
  - {stack: (program), self: 3}
  - {counter: sent_by_processor, count: 3}
  - {counter: sent_by_sampler, count: 6}
  - {counter: logged, count: 9}
  - {counter: os_raised, count: 9}
