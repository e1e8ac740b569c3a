about: Before the push of fp, and just after it, fp is the caller's. The caller comes from the top of the stack.
functions:
  main: [{call: caller}]
  caller: [{signal: prologue}, {call: leaf}]
  leaf: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;caller;leaf", self: 4}
  - {counter: callers_recovered, count: 2}
