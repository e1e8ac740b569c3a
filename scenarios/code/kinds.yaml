about: A builtin, a regexp, a frameless stub and a callback each stand under their caller.
functions:
  main:
    - call: sort
    - call: /a+b/
    - call: write_barrier
    - {native: on_data, do: [{work: 4ms}]}
  sort: {kind: builtin, body: [{work: 1ms}]}
  /a+b/: {kind: regexp, body: [{work: 2ms}]}
  write_barrier: {kind: stub, body: [{work: 3ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;sort", self: 1}
  - {stack: "main;/a+b/", self: 2}
  - {stack: "main;write_barrier", self: 3}
  - {stack: "main;on_data", self: 4}
  - {stack: main, self: 0, total: 10}
