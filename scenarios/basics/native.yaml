about: Time in a native goes to the native, under its caller, by way of the exit frame.
functions:
  main:
    - work: 1ms
    - {native: read, do: [{work: 4ms}]}
    - work: 2ms
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 3}
  - {stack: "main;read", self: 4}
  - {state: managed, count: 3}
  - {state: native, count: 4}
  - {counter: walk_exit, count: 4}
  - {counter: walk_managed, count: 3}
