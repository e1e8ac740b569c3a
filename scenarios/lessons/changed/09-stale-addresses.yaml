about: >
  The core names each address from the code that was there at the tick.
profiler: core
functions:
  setup: [{work: 2ms}]
  serve: [{work: 3ms}]
isolates:
  app: [{call: setup}, {free: setup}, {call: serve}]
expect:
  - {stack: setup, self: 2}
  - {stack: serve, self: 3}
