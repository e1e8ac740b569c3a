about: Hits are counted by line. Calls of one function from two lines share a node.
functions:
  main:
    script: app.js
    line: 10
    body:
      - work: 1ms # line 11
      - {work: 2ms, line: 20}
      - call: helper # line 21
      - call: helper # line 22
      - work: 4ms # line 23
  helper: {script: app.js, line: 40, body: [{work: 3ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: main, line: 11, self: 1}
  - {stack: main, line: 20, self: 2}
  - {stack: main, line: 23, self: 4}
  - {stack: "main;helper", line: 41, self: 6}
  - {stack: "main;helper", nodes: 1}
