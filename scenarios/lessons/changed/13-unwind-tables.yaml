about: >
  The core finds each caller from the compiler's table of frame sizes.
profiler: core
vm: {frames: sp}
functions:
  main: [{call: load}, {call: save}]
  load: [{call: copy}]
  save: [{call: copy}, {call: copy}]
  copy: {body: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;load;copy", self: 2}
  - {stack: "main;save;copy", self: 4}
  - {verdict: exact, count: 6}
