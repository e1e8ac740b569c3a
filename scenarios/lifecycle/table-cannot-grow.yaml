about: A hunt refuses memory to a table of nodes as it outgrows its first buckets. It goes on as it is.
functions:
  f: [{work: 1ms}]
isolates:
  app: [{call: f, depth: 34}, {call: f, depth: 34}]
expect:
  - {stack: f, self: 0, total: 2}
  - {verdict: exact, count: 2}
hunt: {runs: 600}
