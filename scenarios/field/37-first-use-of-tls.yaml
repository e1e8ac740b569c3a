about: >
  The first signal that each thread gets lands inside malloc, where the first use of an opened
  library's thread-local variable would deadlock. The core's handler uses none.
sampler: {clock: cpu}
functions:
  main: [{native: malloc, do: [{work: 2ms, holds: malloc}]}]
isolates:
  app:
    body: [{call: main}]
    threads:
      late: {after: 3ms, body: [{call: main}]}
expect:
  - {stack: "main;malloc", self: 4}
