about: >
  How can a function be sampled before it has been compiled?
profiler: naive
functions:
  setup: [{work: 2ms}]
  serve: [{work: 3ms}]
isolates:
  app: [{call: setup}, {free: setup}, {call: serve}]
expect:
  # serve takes the address of setup, and with it the ticks at 1 and 2 ms.
  - {stack: setup, absent: true}
  - {stack: serve, self: 5}
  - {verdict: wrong, count: 2}
  - {check: wrong-sample}
