about: >
  parse takes 6 ms of the 8. Why is it not in the profile at all?
profiler: naive
vm: {interpreter: machine-stack}
functions:
  main: [{call: parse}, {compile: render}, {call: render}]
  parse: [{work: 6ms}]
  render: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  # main and parse are interpreted, so no address on the stack is theirs. render is compiled.
  - {stack: (program), self: 6}
  - {stack: render, self: 2}
  - {stack: "main;parse", absent: true}
  - {verdict: wrong, count: 8}
  - {check: wrong-sample}
  # A hunt also meets this profiler's bug in stopping.
  - {check: default-action, count: 0..}
