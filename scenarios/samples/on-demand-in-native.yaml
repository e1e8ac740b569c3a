about: A native asks for a sample. The adapter gives the core no registers, since the exit frame is enough.
functions:
  main: [{native: outer, do: [{sample: now}, {call: callback}]}]
  callback: [{native: inner, do: [{sample: now}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;outer", requests: 1}
  - {stack: "main;outer;callback;inner", requests: 1}
