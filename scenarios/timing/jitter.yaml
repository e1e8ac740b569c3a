about: >
  Jitter of nearly an interval cures aliasing: about nine ticks in ten land in heavy, with a
  standard deviation of 3 in 100. Deadlines do not drift, so 99 ticks come in time.
sampler: {jitter: 999us}
functions:
  main:
    - {repeat: 100, do: [{call: heavy}, {call: light}]}
  heavy: [{work: 900us}]
  light: [{work: 100us}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;heavy", self: 77..98}
  - {stack: "main;light", self: 1..22}
  - {stack: main, total: 99}
  - {counter: lost_missed, count: 0}
