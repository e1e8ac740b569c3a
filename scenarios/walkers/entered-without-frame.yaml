about: >
  The invocation stub has called a function that has no frame yet, so fp is the entry frame. The
  walk keeps the leaf and crosses to the native.
functions:
  main: [{native: for_each, do: [{signal: prologue}, {call: callback}]}]
  callback: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;for_each;callback", self: 4}
  - {counter: callers_recovered, count: 2}
