about: >
  As in call-is-last-instruction, but with no frame pointers, so the rule that finds the next caller must
  come from inside the call too.
vm: {frames: sp}
functions:
  main: [{try: [{call: check}]}]
  check: [{call: fail}]
  fail: [{work: 3ms}, {throw: error}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;check;fail", self: 3}
  - {counter: cut_unresolved, count: 0}
