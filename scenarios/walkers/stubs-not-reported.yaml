about: >
  The entry stub calls a function that has no frame yet. The return address at sp is in that stub, of which
  this embedder has not told the core, so the walk must do without it.
profiler: core-deferred
functions:
  main: [{native: for_each, do: [{signal: prologue}, {call: callback}]}]
  callback: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;for_each;callback", self: 4}
  - {counter: callers_recovered, count: 2}
  - {counter: code_created, count: 3}
