about: The native walker shows the VM's own C functions below a native.
profiler: {walker: native}
functions:
  main: [{native: eval, do: [{work: 1ms}, {call: Parser}, {call: script}]}]
  Parser: {kind: internal, body: [{work: 2ms}, {call: Scanner}]}
  Scanner: {kind: internal, body: [{work: 4ms}]}
  script: [{work: 8ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;eval", self: 1}
  - {stack: "main;eval;Parser", self: 2}
  - {stack: "main;eval;Parser;Scanner", self: 4}
  - {stack: "main;eval;script", self: 8}
  - {counter: walk_native, count: 15}
