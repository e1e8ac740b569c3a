about: >
  The core knows where the return address is at every instruction.
profiler: core
functions:
  main: [{call: parse}]
  parse: [{signal: prologue}, {call: next}]
  next: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;next", absent: true}
  - {stack: "main;parse;next", self: 4}
  - {counter: callers_recovered, count: 2}
