about: The tick at 1 ms belongs to the action that ends then, and that at 2 ms to one of 1 ns.
functions:
  first: [{work: 1ms}]
  nearly: [{work: 999999ns}]
  brief: [{work: 1ns}]
isolates:
  app: [{call: first}, {call: nearly}, {call: brief}]
expect:
  - {stack: first, self: 1}
  - {stack: nearly, absent: true}
  - {stack: brief, self: 1}
