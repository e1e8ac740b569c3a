about: A log from 1.5 to 4.5 ms gets a running profile's ticks. Stopping it leaves the profile on.
isolates:
  app:
    - start: p
    - work: 1.5ms
    - log: on
    - work: 3ms
    - log: off
    - work: 2.5ms
expect:
  - {stack: (program), self: 7}
  - {counter: logged, count: 3}
  - {counter: sent_by_processor, count: 7}
  - {counter: sent_by_sampler, count: 0}
