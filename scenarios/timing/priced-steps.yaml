about: >
  Each of a prologue's four steps costs 1 ms, so ticks land there. They have the function's own
  line, and at the first two, before the frame exists, the caller has to be recovered.
vm: {prices: {prologue: 1ms}}
functions:
  main: [{call: leaf}]
  leaf: {line: 10, body: [{work: 1ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 4}
  - {stack: "main;leaf", line: 10, self: 4}
  - {stack: "main;leaf", line: 11, self: 1}
  - {counter: callers_recovered, count: 4}
  - {verdict: exact, count: 9}
