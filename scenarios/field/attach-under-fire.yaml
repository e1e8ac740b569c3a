about: >
  A thread joins a profiled isolate at the instant of a tick, and enters managed code at once. A
  signal that finds it half attached is counted, and not walked. Its own timer fires at 2 and 3 ms.
sampler: {clock: cpu}
functions:
  serve: [{work: 4ms}]
  callback: [{work: 2.5ms}]
isolates:
  app:
    body: [{call: serve}]
    threads:
      foreign: {after: 1ms, body: [{call: callback}]}
expect:
  - {stack: serve, self: 4}
  - {stack: callback, self: 2}
hunt: {runs: 200}
