about: >
  Signals land on each step that builds an exit frame. The native is on the stack only once the
  frame is published, which the fifth of the seven does.
functions:
  main:
    - signal: exit-frame
    - {native: read, do: []}
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 5}
  - {stack: "main;read", self: 2}
  - {verdict: exact, count: 7}
