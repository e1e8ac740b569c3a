about: >
  main never calls next. Why does the profile say that it does?
profiler: naive
functions:
  main: [{call: parse}]
  parse: [{signal: prologue}, {call: next}]
  next: []
isolates:
  app: [{call: main}]
expect:
  # A prologue has four steps, and at the first two fp is still that of parse.
  - {stack: "main;next", self: 2}
  - {stack: "main;parse;next", self: 2}
  - {verdict: wrong, count: 2}
  - {check: wrong-sample}
