about: >
  The handler leaves by each of its ways: with a tick queued, with the ring full, on a thread that
  it does not know, and after the stop. The check that every run makes finds errno kept each time.
profiler: {ring: 1}
vm: {helper: true}
isolates:
  app:
    - start: p
    - drain: pause
    - signal: now
    - signal: now
    - signal: helper
    - work: 100us
    - stop: p
    - signal: now
  other: [{start: q}, {work: 500us}] # keeps the handler installed
expect:
  - {counter: queued, count: 1}
  - {counter: lost_ring_full, count: 1}
  - {counter: lost_stray, count: 1}
  - {counter: lost_late, count: 1}
