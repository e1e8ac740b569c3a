about: A plain frame-pointer walk skips the caller at the two steps before the leaf has set fp.
profiler: naive
functions:
  main: [{call: caller}]
  caller: [{signal: prologue}, {call: leaf}]
  leaf: []
isolates:
  app: [{call: main}]
expect:
  - {check: wrong-sample}
  - {stack: "main;leaf", self: 2}
  - {verdict: wrong, count: 2}
  - {verdict: exact, count: 2}
