about: A signal lands on each of the four steps of the next prologue, and on no later one.
functions:
  main: [{signal: prologue}, {call: first}, {call: second}]
  first: []
  second: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;first", self: 4}
  - {stack: "main;second", absent: true}
  - {verdict: exact, count: 4}
