about: Code moves while it runs, first the leaf's and then its caller's. No stack changes.
functions:
  main: [{call: f}, {work: 1ms}]
  f: [{work: 1ms}, {move: f}, {work: 2ms}, {move: main}, {work: 4ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;f", nodes: 1, self: 7}
  - {stack: main, self: 1}
  - {counter: code_moved, count: 2}
  - {counter: code_freed, count: 2} # the old copies
