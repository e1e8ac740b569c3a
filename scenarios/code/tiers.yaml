about: Baseline and optimised code are two code objects, and one node.
functions:
  f: [{work: 2ms}]
isolates:
  app: [{call: f}, {optimize: f}, {call: f}]
expect:
  - {stack: f, nodes: 1, self: 4}
  - {stack: f, line: 2, self: 4}
  - {counter: code_created, count: 4} # with the entry and exit stubs
