about: A pc in the exit stub names no function. All seven ticks on the way into C are declined.
profiler: {walker: pc-only}
functions:
  main: [{signal: exit-frame}, {native: read}]
isolates:
  app: [{call: main}]
expect:
  - {counter: lost_unwalkable, count: 7}
  - {verdict: declined, count: 7}
