about: A profile with a longer interval takes every Nth tick. 2.5 ms is rounded up to 3.
isolates:
  app:
    - start: every
    - {start: second, interval: 2ms}
    - {start: third, interval: 2.5ms}
    - {start: too-fast, interval: 100us}
    - work: 12ms
expect:
  - {profile: every, stack: (program), self: 12}
  - {profile: second, stack: (program), self: 6}
  - {profile: third, stack: (program), self: 4}
  - {profile: too-fast, stack: (program), self: 12}
  - {counter: signals, count: 12}
