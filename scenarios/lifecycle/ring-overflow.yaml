about: A full ring keeps its oldest ticks and counts the rest. Once drained it works as before.
profiler: {ring: 4}
functions:
  kept: [{work: 4ms}]
  dropped: [{work: 6ms}]
  recovered: [{work: 5ms}]
isolates:
  app: [{drain: pause}, {call: kept}, {call: dropped}, {drain: resume}, {call: recovered}]
expect:
  - {stack: kept, self: 4}
  - {stack: dropped, absent: true}
  - {stack: recovered, self: 5}
  - {counter: signals, count: 15}
  - {counter: queued, count: 9}
  - {counter: resolved, count: 9}
  - {counter: lost_ring_full, count: 6}
  - {verdict: declined, count: 6}
