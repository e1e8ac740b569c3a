about: >
  A profile runs from 2.5 to 5.5 ms inside a log of 9 ms. The sending passes to the processing
  thread and back, the phase holds, and stopping the profile leaves the log on.
isolates:
  app:
    - log: on
    - work: 2.5ms
    - start: p
    - work: 3ms
    - stop: p
    - work: 3.5ms
    - log: off
expect:
  - {stack: (program), self: 3}
  - {counter: sent_by_processor, count: 3}
  - {counter: sent_by_sampler, count: 6}
  - {counter: logged, count: 9}
  - {counter: os_raised, count: 9}
