about: >
  A profile of every second tick is taken twice. The ring loses four ticks before the first take and two before the
  second. Each part shows half of its own losses, and none of the other's.
profiler: {ring: 2}
isolates:
  app:
    - {start: p, interval: 2ms}
    - drain: pause
    - work: 6ms
    - take: p
    - work: 4ms
    - take: p
    - work: 2ms
expect:
  - {stack: (program), self: 3}
  - {stack: (lost), self: 3}
