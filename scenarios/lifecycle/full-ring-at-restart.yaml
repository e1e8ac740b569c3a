about: >
  The ring is exactly full at the first stop, and overfull at the others. Each stop empties it, so
  the next profile has room for three ticks again, whether it gets a new ring or the log kept the old.
profiler: {ring: 3}
functions:
  f: [{work: 3ms}]
  g: [{work: 4ms}]
  h: [{work: 5ms}]
isolates:
  app:
    - drain: pause
    - start: exact
    - call: f
    - stop: exact
    - log: on
    - start: new-ring
    - call: g
    - stop: new-ring
    - work: 4ms # fills the ring for the log alone
    - start: old-ring
    - call: h
expect:
  - {profile: exact, stack: f, self: 3}
  - {profile: new-ring, stack: g, self: 3}
  - {profile: old-ring, stack: h, self: 3}
  - {profile: old-ring, stack: (program), self: 0}
  - {counter: lost_ring_full, count: 4}
  - {counter: logged, count: 9}
