about: >
  check never returns, so its code ends with its call. The return address is one past the end, and
  is still check's.
functions:
  main: [{try: [{call: check}]}]
  check: [{call: fail}]
  fail: [{work: 3ms}, {throw: error}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;check;fail", self: 3}
  - {counter: cut_unresolved, count: 0}
