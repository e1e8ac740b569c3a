about: >
  A request computes for 3 ms and waits for 5 ms. Which is the hot spot?
sampler: {clock: wall}
functions:
  serve: [{call: compute}, {native: read, do: [{idle: 5ms}]}]
  compute: [{work: 3ms}]
isolates:
  app: [{call: serve}, {idle: 2ms}]
expect:
  - {stack: "serve;compute", self: 3}
  - {stack: "serve;read", self: 5}
  - {stack: (idle), self: 2}
