about: Names that are looked up at the end give f's ticks to g, which took its address.
profiler: naive
functions:
  f: [{work: 2ms}]
  g: [{work: 3ms}]
isolates:
  app: [{call: f}, {free: f}, {call: g}]
expect:
  - {check: wrong-sample}
  - {stack: g, self: 5}
  - {verdict: wrong, count: 2}
  - {verdict: exact, count: 3}
