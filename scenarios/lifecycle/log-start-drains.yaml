about: Starting the log resolves the ticks that wait, even while draining is paused, and so frees the ring.
profiler: {ring: 1}
isolates:
  app: [{drain: pause}, {work: 1ms}, {log: on}, {work: 1ms}]
expect:
  - {stack: (program), self: 2}
  - {counter: logged, count: 1}
  - {counter: lost_ring_full, count: 0}
