about: In caller mode, each line that calls a function has a node of its own.
profiler: {lines: caller}
functions:
  main:
    script: app.js
    line: 10
    body:
      - {call: helper, line: 11}
      - {repeat: 2, do: [{call: helper, line: 15}]}
  helper: {script: app.js, line: 40, body: [{work: 3ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;helper", nodes: 2, self: 9}
  - {stack: "main;helper", call_line: 11, self: 3}
  - {stack: "main;helper", call_line: 15, self: 6}
