about: >
  The core lets 4,096 code events wait, and drains at the next unless draining is paused. The ring has
  one slot, so a signal is lost unless there has been a drain since the last.
profiler: {ring: 1}
functions:
  f: []
  first: [{signal: now}]
  at_bound: [{signal: now}]
  past_bound: [{signal: now}]
  paused: [{signal: now}]
isolates:
  app:
    - {compile: f}
    - {compile: first}
    - {compile: at_bound}
    - {compile: past_bound}
    - {compile: paused}
    - start: p
    - call: first
    - {repeat: 2048, do: [{move: f}]} # a copy and a free
    - call: at_bound
    - {bailout: one more, of: f}
    - call: past_bound
    - drain: pause
    - {repeat: 2049, do: [{move: f}]}
    - call: paused
expect:
  - {stack: first, self: 1}
  - {stack: at_bound, absent: true}
  - {stack: past_bound, self: 1}
  - {stack: paused, absent: true}
  - {counter: lost_ring_full, count: 2}
  - {counter: code_moved, count: 4097}
