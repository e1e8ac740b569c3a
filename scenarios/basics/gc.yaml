about: A collection is one frame under the root, wherever it began.
functions:
  main:
    - work: 1ms
    - gc: 2ms
    - {native: allocate, do: [{gc: 3ms}]}
isolates:
  app: [{call: main}, {gc: 4ms}]
expect:
  - {stack: main, total: 1}
  - {stack: (garbage collector), self: 9}
  - {state: gc, count: 9}
  - {counter: walk_none, count: 9}
