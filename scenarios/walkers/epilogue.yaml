about: At the return instruction the frame is gone. The caller comes from the top of the stack.
functions:
  main: [{call: caller}]
  caller: [{call: leaf}, {work: 0ms}] # a step between the two epilogues
  leaf: [{signal: epilogue}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;caller;leaf", self: 3}
  - {counter: callers_recovered, count: 1}
