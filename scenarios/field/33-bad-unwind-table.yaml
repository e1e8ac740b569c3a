about: >
  One function has no unwind table and another has a wrong one, so a walk by DWARF ends in each as
  if the stack did. The core does not read those tables, and finds every caller.
vm: {unwind_tables: true}
functions:
  main: [{work: 1ms}, {call: bare}, {call: garbled}]
  bare: {unwind_table: missing, body: [{work: 1ms}, {call: leaf}]}
  garbled: {unwind_table: wrong, body: [{work: 3ms}, {call: leaf}]}
  leaf: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 1}
  - {stack: "main;bare", self: 1}
  - {stack: "main;bare;leaf", self: 2}
  - {stack: "main;garbled", self: 3}
  - {stack: "main;garbled;leaf", self: 2}
