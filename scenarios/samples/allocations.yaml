about: Allocations of the chosen classes are counted at their stacks, and add no hit.
profiler: {allocations: [Token, Node]}
functions:
  parse: [{repeat: 3, do: [{call: scan}]}, {allocate: Node, bytes: 64}, {allocate: String}]
  scan: [{allocate: Token}]
isolates:
  app: [{call: parse}]
expect:
  - {stack: "parse;scan", class: Token, allocations: 3}
  - {stack: parse, class: Node, allocations: 1}
  - {stack: parse, allocations: 1, total: 0}
  - {counter: allocations, count: 4}
