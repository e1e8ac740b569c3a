about: >
  The fork takes longer than the interval, and each signal would restart it. The core blocks its
  signal meanwhile. So the three ticks that fall in it become one, and two are counted as missed.
sampler: {clock: cpu}
functions:
  main:
    - work: 2ms
    - {native: spawn, do: [{fork: [], then: exec, takes: 3ms}]}
    - work: 2ms
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 4}
  - {stack: "main;spawn", self: 1}
  - {counter: lost_missed, count: 2}
