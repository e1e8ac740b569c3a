about: >
  A record on the interpreter's own stack can be seen before it is filled. Of the six steps that push
  it, the first five still count for the caller.
vm: {interpreter: own-stack}
functions:
  main: [{signal: prologue}, {call: callee}]
  callee: [{work: 1ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 5}
  - {stack: "main;callee", self: 2}
  - {verdict: exact, count: 7}
