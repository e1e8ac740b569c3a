about: >
  With timers, a ring of four is drained every second interval. The wake-up at 2 ms finds draining paused, and none
  comes at 3 ms, so the three ticks so far still wait when it is paused again. The fifth finds no room.
profiler: {timer: true, ring: 4}
isolates:
  app: [{drain: pause}, {work: 2500us}, {drain: resume}, {work: 1ms}, {drain: pause}, {work: 2ms}]
expect:
  - {stack: (program), self: 4}
  - {counter: lost_ring_full, count: 1}
