about: Each level of a recursion is a node of its own, and the body runs in the innermost.
functions:
  main:
    - {call: descend, depth: 3}
    - call: descend
  descend: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;descend", self: 2, total: 4}
  - {stack: "main;descend;descend", self: 0, total: 2}
  - {stack: "main;descend;descend;descend", self: 2}
  - {stack: "main;descend;descend;descend;descend", absent: true}
