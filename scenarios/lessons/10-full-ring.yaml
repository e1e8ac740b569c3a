about: >
  A signal handler may not wait. What does it do when it has nowhere to put a tick?
profiler: {ring: 4}
functions:
  first: [{work: 4ms}]
  second: [{work: 6ms}]
  third: [{work: 5ms}]
isolates:
  app: [{drain: pause}, {call: first}, {call: second}, {drain: resume}, {call: third}]
expect:
  # The four ticks of first fill the ring, and the six of second find no room.
  - {stack: first, self: 4}
  - {stack: second, absent: true}
  - {stack: third, self: 5}
  - {counter: signals, count: 15}
  - {counter: queued, count: 9}
  - {counter: lost_ring_full, count: 6}
  - {verdict: declined, count: 6}
