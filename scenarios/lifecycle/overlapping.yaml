about: Profiles that overlap share the ticks of the first, here at 1, 2, 3 and 4 ms.
functions:
  early: [{work: 1.5ms}]
  shared: [{work: 1.5ms}]
  late: [{work: 1ms}]
isolates:
  app:
    - start: a
    - call: early
    - start: b
    - call: shared
    - stop: a
    - call: late
    - stop: b
expect:
  - {profile: a, stack: early, self: 1}
  - {profile: a, stack: shared, self: 2}
  - {profile: a, stack: late, absent: true}
  - {profile: b, stack: early, absent: true}
  - {profile: b, stack: shared, self: 2}
  - {profile: b, stack: late, self: 1}
  - {counter: signals, count: 4}
