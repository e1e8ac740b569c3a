about: >
  A loop whose period is the interval meets every tick at the same place. Each sample is exact,
  and yet the function with 90% of the time is never seen.
functions:
  main:
    - {repeat: 100, do: [{call: heavy}, {call: light}]}
  heavy: [{work: 900us}]
  light: [{work: 100us}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;heavy", absent: true}
  - {stack: "main;light", self: 100}
  - {verdict: exact, count: 100}
