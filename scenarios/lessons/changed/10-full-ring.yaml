about: >
  A ring that is longer than the stall loses nothing.
profiler: {ring: 16}
functions:
  first: [{work: 4ms}]
  second: [{work: 6ms}]
  third: [{work: 5ms}]
isolates:
  app: [{drain: pause}, {call: first}, {call: second}, {drain: resume}, {call: third}]
expect:
  - {stack: first, self: 4}
  - {stack: second, self: 6}
  - {stack: third, self: 5}
  - {counter: lost_ring_full, count: 0}
