about: A walk ends at a function whose frame rules are missing or wrong, and says that it was cut.
vm: {frames: sp}
functions:
  main: [{call: silent}, {call: lying}]
  silent: {frame_rules: missing, body: [{call: leaf}]}
  lying: {frame_rules: wrong, body: [{call: leaf}, {work: 2ms}]}
  leaf: [{work: 1ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);silent;leaf", self: 1}
  - {stack: "(truncated);lying;leaf", self: 1}
  - {stack: "(truncated);lying", self: 2}
  - {counter: cut_frame, count: 1}
  - {counter: cut_unresolved, count: 3}
