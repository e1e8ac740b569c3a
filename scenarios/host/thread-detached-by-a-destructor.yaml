about: >
  The embedder detaches a thread in a destructor of its own, which runs after the core's. The core must not
  have done so first. Another thread has come and gone by then.
profiler: core-deferred
isolates:
  app:
    body: [{work: 4ms}]
    threads:
      orderly: [{work: 1500us}]
      careless: {ending: abrupt, body: [{work: 2500us}]}
expect:
  - {stack: (program), self: 7}
hunt: {runs: 100}
