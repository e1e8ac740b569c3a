about: What the thread publishes chooses the walker, and each has its counter.
functions:
  main:
    - work: 1ms
    - {native: slow_call, do: [{work: 2ms}]}
    - {native: fast_call, exit: fast, do: [{work: 4ms}]}
    - gc: 8ms
isolates:
  app: [{call: main}]
expect:
  - {counter: walk_managed, count: 1}
  - {counter: walk_exit, count: 2}
  - {counter: walk_anchor, count: 4}
  - {counter: walk_none, count: 8}
  - {stack: "main;slow_call", self: 2}
  - {stack: "main;fast_call", self: 4}
