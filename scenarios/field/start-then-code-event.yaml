about: >
  A start is followed at once by code events, samples on demand and ticks, from two threads. In
  whatever order they queue, the processing thread gets through them all.
functions:
  fresh: [{sample: now}, {move: fresh}, {work: 2ms}]
  other: [{work: 2.5ms}]
isolates:
  app:
    body: [{start: p}, {call: fresh}, {stop: p}]
    threads:
      compiler: [{optimize: other}, {call: other}]
expect:
  - {stack: fresh, self: 2, requests: 1}
  - {stack: other, self: 2}
hunt: {runs: 200}
