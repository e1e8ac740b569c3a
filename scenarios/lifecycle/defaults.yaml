about: >
  With nothing set, 64 ticks may wait and a sample keeps 1,024 frames. The deep stacks go only to the
  tick log, which keeps the golden short.
functions:
  f: [{work: 1ms}]
isolates:
  app:
    - {start: p}
    - {drain: pause}
    - {work: 65ms}
    - {stop: p}
    - {drain: resume}
    - {log: on}
    - {call: f, depth: 1024}
    - {call: f, depth: 1025}
expect:
  - {stack: (program), self: 64}
  - {counter: lost_ring_full, count: 1}
  - {counter: logged, count: 2}
  - {counter: cut_depth, count: 1}
