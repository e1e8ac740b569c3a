about: One node has two tags on one line, and one tag on two lines. Only the tag changes between samples.
functions:
  f: [{work: 1ms}, {work: 2ms}]
isolates:
  app:
    - {start: p, max_samples: 15}
    - {tag: red, do: [{call: f}]}
    - {tag: green, do: [{call: f}, {call: f}]}
    - call: f
    - {tag: red, do: [{call: f}]}
expect:
  - {tag: red, count: 6}
  - {tag: green, count: 6}
  - {tag: default, count: 3}
  - {stack: f, line: 2, self: 5}
  - {stack: f, line: 3, self: 10}
  - {samples: 15}
