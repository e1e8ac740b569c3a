about: >
  When the inner callback returns, the VM says that C code runs, though `outer` goes on. The core
  finds its frames without asking the state, and only labels the hits with it.
functions:
  main: [{native: sort, do: [{call: outer}]}]
  outer:
    - {native: each, do: [{call: inner}]}
    - {state: native, do: [{work: 3ms}]}
    - work: 1ms
  inner: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;sort;outer", self: 4}
  - {stack: "main;sort;outer;each;inner", self: 2}
  - {state: native, count: 3}
  - {state: managed, count: 3}
