about: The usual walker starts at the exit frame, so the VM's C functions count as the native's time.
functions:
  main: [{native: eval, do: [{work: 1ms}, {call: Parser}]}]
  Parser: {kind: internal, body: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;eval", self: 3, total: 3}
  - {counter: walk_exit, count: 3}
