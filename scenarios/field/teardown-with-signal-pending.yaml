about: >
  A thread is detached at 2.2 ms, with a tick in its ring and a signal on its way. The tick is
  kept, and the signal never finds the thread's state freed.
sampler: {clock: cpu, latency: 500us}
functions:
  serve: [{work: 2.7ms}]
  job: [{work: 2.2ms}]
isolates:
  app:
    body: [{drain: pause}, {call: serve}]
    threads:
      pool: [{call: job}]
expect:
  - {stack: job, self: 1}
  - {stack: serve, self: 2}
hunt: {runs: 200}
