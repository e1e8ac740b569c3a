about: >
  The call of leaf is the last instruction of first's inlined range, so it returns to the first
  instruction of second's. The caller is still first.
functions:
  outer: [{call: first}, {call: second}]
  first: [{call: leaf}]
  second: [{work: 1ms}]
  leaf: [{work: 3ms}]
isolates:
  app: [{optimize: outer, inline: [first, second]}, {call: outer}]
expect:
  - {stack: "outer;first;leaf", self: 3}
  - {stack: "outer;second", self: 1, total: 1}
