about: >
  Code is freed and overwritten while its ticks wait, and they are resolved only at the stop. Its
  name has outlived it.
functions:
  main: [{drain: pause}, {call: unloaded}, {free: unloaded}, {call: later}, {free: later}]
  unloaded: [{work: 2ms}]
  later: [{work: 1ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;unloaded", self: 2}
  - {stack: "main;later", self: 1}
  - {counter: lost_unresolved, count: 0}
hunt: {runs: 200}
