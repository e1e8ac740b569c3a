about: >
  The tick of 1 ms would arrive 200 us into the wait, and start it again. The signal is blocked there, so it arrives
  when the wait ends, at 3.9 ms, and the work after that takes the tick of 4 ms.
sampler: {latency: 400us}
functions:
  after: [{work: 600us}]
isolates:
  app: [{work: 1200us}, {idle: 2700us, restarts: true, announced: true}, {call: after}]
expect:
  - {counter: waited, count: 2}
  - {counter: signals, count: 2}
  - {stack: after, self: 1}
hunt: {runs: 100}
