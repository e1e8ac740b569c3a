about: >
  A collector parks the other thread by a signal, just as that takes a tick, and then moves code. A code
  event waits for running handlers, so the collector's signal must not be able to interrupt one.
functions:
  mutate: [{work: 3ms}]
  collect: [{work: 1ms}, {move: mutate, others: signalled}, {work: 1ms}, {move: mutate, others: signalled}, {work: 1ms}]
isolates:
  app:
    body: [{call: collect}]
    threads:
      mutator: [{call: mutate}]
expect:
  - {stack: collect, self: 3}
  - {stack: mutate, self: 3}
hunt: {runs: 200}
