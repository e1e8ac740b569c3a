about: >
  One function has no table of its frames and another has a wrong one, so a walk by DWARF ends in
  each as if the stack did. The core's frame rules are as bad, and it says that those stacks are cut.
vm: {unwind_tables: true, frames: sp}
functions:
  main: [{work: 1ms}, {call: bare}, {call: garbled}]
  bare: {unwind_table: missing, frame_rules: missing, body: [{work: 1ms}, {call: leaf}]}
  garbled: {unwind_table: wrong, frame_rules: wrong, body: [{work: 3ms}, {call: leaf}]}
  leaf: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, total: 1}
  - {stack: "(truncated);bare", self: 1}
  - {stack: "(truncated);bare;leaf", self: 2}
  - {stack: "(truncated);garbled", self: 3}
  - {stack: "(truncated);garbled;leaf", self: 2}
