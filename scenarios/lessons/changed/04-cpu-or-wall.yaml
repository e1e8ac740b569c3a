about: >
  The CPU clock stands still while the thread waits.
sampler: {clock: cpu}
functions:
  serve: [{call: compute}, {native: read, do: [{idle: 5ms}]}]
  compute: [{work: 3ms}]
isolates:
  app: [{call: serve}, {idle: 2ms}]
expect:
  - {stack: "serve;compute", self: 3}
  - {stack: "serve;read", absent: true}
  - {stack: (idle), absent: true}
