about: >
  Timers tick on the wall clock, so a thread that waits is sampled too. The profiler's thread wakes every second
  interval, which is enough for a ring of three.
profiler: {timer: true, ring: 3}
isolates:
  app:
    body: [{work: 9ms}, {exec: fails}, {work: 1ms}]
    threads:
      late: {after: 500us, body: [{idle: 6ms}]}
expect:
  - {stack: (program), self: 10}
  - {stack: (idle), self: 6}
  - {counter: sent_by_processor, count: 0}
  - {counter: lost_ring_full, count: 0}
hunt: {runs: 200}
