about: Freed code lasts until its frame returns. The next call compiles it again, into the same node.
functions:
  f: [{free: f}, {call: g}, {work: 1ms}]
  g: [{work: 2ms}]
isolates:
  app: [{call: f}, {call: f}]
expect:
  - {stack: f, nodes: 1, self: 2}
  - {stack: "f;g", self: 4}
  - {counter: code_created, count: 5} # two stubs, g, and f twice
  - {counter: code_freed, count: 2}
