about: >
  f moves in a collection of both threads, so the profiler gets a move and no copy. g takes its old
  address at once. The tick of 1 ms still waits, and must be resolved as things stood before.
functions:
  f: [{work: 4ms}]
  g: [{work: 2ms}]
isolates:
  app:
    body:
      - drain: pause
      - work: 1.5ms
      - signal: move
      - {move: f, others: stopped}
      - call: g
    threads:
      worker: [{call: f}]
expect:
  - {stack: f, nodes: 1, self: 4}
  - {stack: g, self: 2}
  - {stack: (garbage collector), self: 2} # after the event, and before the worker is patched
  - {counter: code_moved, count: 1}
  - {counter: code_freed, count: 0}
  - {counter: code_evicted, count: 0}
hunt: {runs: 100}
