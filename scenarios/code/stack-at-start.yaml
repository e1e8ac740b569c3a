about: A start records the stack that it stands on, as nodes with no hits.
functions:
  main: [{call: setup}, {work: 2ms}]
  setup: [{call: enable}]
  enable: [{start: p}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;setup;enable", nodes: 1, total: 0}
  - {stack: main, self: 2, total: 2}
