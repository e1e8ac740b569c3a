about: >
  Ticks wait in the ring when a second profile starts, and when it stops with the first still
  running. It gets exactly those of its own time.
functions:
  before: [{work: 2ms}]
  during: [{work: 3ms}]
  after: [{work: 4ms}]
isolates:
  app:
    - start: outer
    - drain: pause
    - call: before
    - start: inner
    - call: during
    - stop: inner
    - call: after
expect:
  - {profile: inner, stack: before, absent: true}
  - {profile: inner, stack: during, self: 3}
  - {profile: inner, stack: after, absent: true}
  - {profile: outer, samples: 9}
