about: >
  A server handles ten requests and is sampled once a millisecond. Each millisecond of work gets
  one tick, so the counts can be read off the program.
functions:
  serve:
    script: server.js
    line: 1
    body:
      - work: 5ms
      - repeat: 10
        do:
          - call: parse
          - call: render
      - gc: 5ms
  parse:
    script: server.js
    line: 20
    body:
      - work: 2ms
      - call: escape
  render:
    script: page.js
    line: 1
    body:
      - work: 3ms
      - call: escape
      - native: write
        do: [{work: 2ms}]
  escape:
    script: page.js
    line: 30
    body:
      - work: 1ms
isolates:
  app:
    - call: serve
expect:
  - {stack: serve, self: 5, total: 95}
  - {stack: "serve;parse", self: 20, total: 30}
  - {stack: "serve;parse;escape", self: 10}
  - {stack: "serve;render", self: 30, total: 60}
  - {stack: "serve;render;escape", self: 10}
  - {stack: "serve;render;write", self: 20}
  - {stack: (garbage collector), self: 5}
  - {verdict: exact, count: 100}
