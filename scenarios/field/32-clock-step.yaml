about: >
  The real-time clock is set back, and later far ahead. The core reads and waits on the monotonic
  one, so no tick is late or lost and every listed time is true.
functions:
  before: [{work: 2ms}]
  behind: [{work: 3ms}]
  ahead: [{work: 4ms}]
isolates:
  app:
    - {start: app, max_samples: 100}
    - call: before
    - {clock: back, by: 1500us}
    - call: behind
    - {clock: forward, by: 3600s}
    - call: ahead
expect:
  - {stack: before, self: 2}
  - {stack: behind, self: 3}
  - {stack: ahead, self: 4}
  - {samples: 9}
  - {counter: lost_missed, count: 0}
