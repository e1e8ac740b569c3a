about: >
  The core reads from each frame of the interpreter which bytecode it runs.
profiler: core
vm: {interpreter: machine-stack}
functions:
  main: [{call: parse}, {compile: render}, {call: render}]
  parse: [{work: 6ms}]
  render: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;parse", self: 6}
  - {stack: "main;render", self: 2}
  - {verdict: exact, count: 8}
