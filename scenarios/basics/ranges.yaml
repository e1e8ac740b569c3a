about: >
  Durations are drawn from the seed. 300 draws from 1ms..3ms come to 600 ms with a standard
  deviation of 10 ms, and a fixed 1 ms gets one tick at any phase.
seed: 7
functions:
  main:
    - {repeat: 300, do: [{call: varied}, {call: fixed}]}
  varied: [{work: 1ms..3ms}]
  fixed: [{work: 1ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;varied", self: 550..650}
  - {stack: "main;fixed", self: 300}
