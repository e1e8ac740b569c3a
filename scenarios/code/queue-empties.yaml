about: >
  Code events count towards the bound of 4,096 only while they wait. After 4,096 and a drain, one more
  drains nothing, so the ring's one slot stays full.
profiler: {ring: 1}
functions:
  f: []
  first: [{signal: now}]
  second: [{signal: now}]
isolates:
  app:
    - {compile: f}
    - {compile: first}
    - {compile: second}
    - start: p
    - {repeat: 2048, do: [{move: f}]} # a copy and a free
    - sample: now # drains
    - call: first
    - {bailout: one more, of: f}
    - call: second
expect:
  - {stack: first, self: 1}
  - {stack: second, absent: true}
  - {counter: lost_ring_full, count: 1}
