about: >
  Name and script run together to the same text, and column and script id are exchanged, so the core
  gives these two functions one hash. They stay apart, also after the older has left the table.
functions:
  ab: {script: c.js, column: 2, body: [{work: 1ms}]}
  a: {script: bc.js, column: 1, body: [{work: 4ms}]}
isolates:
  app:
    - compile: ab
    - compile: a
    - free: ab
    - start: p
    - call: ab
    - call: a
    - optimize: a
    - call: a
expect:
  - {stack: ab, nodes: 1, self: 1}
  - {stack: a, nodes: 1, self: 8}
