about: >
  What is a sample, and can a function run without ever appearing in one?
functions:
  main: [{call: load}, {call: verify}, {call: draw}]
  load: [{work: 2.5ms}]
  verify: [{work: 200us}]
  draw: [{work: 7.3ms}]
isolates:
  app: [{call: main}]
expect:
  # The ticks at 1 and 2 ms fall in load. verify runs from 2.5 to 2.7 ms, between two ticks.
  - {stack: "main;load", self: 2}
  - {stack: "main;verify", absent: true}
  - {stack: "main;draw", self: 8}
  - {stack: "main;verify", seeds: 2, share: 0%, bias: -2%}
  - {verdict: exact, count: 10}
