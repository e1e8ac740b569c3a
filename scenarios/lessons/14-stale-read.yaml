about: >
  The handler writes a sample, and then marks it as ready. How can a thread see the mark, and not
  the sample?
profiler: relaxed
functions:
  first: [{work: 1.5ms}]
  second: [{work: 2ms}]
isolates:
  app: [{call: first}, {call: second}]
expect:
  # On the default schedule no load is stale. This profiler keeps only the innermost frame.
  - {stack: "(truncated);first", self: 1}
  - {stack: "(truncated);second", self: 2}
  - {verdict: wrong, count: 0}
  # A hunt meets the stale read.
  - {check: wrong-sample, count: 0..}
