about: A node's lines are kept in order, though each new one comes first, last or in the middle.
functions:
  f:
    - {work: 1ms, line: 50}
    - {work: 2ms, line: 10}
    - {work: 3ms, line: 90}
    - {work: 4ms, line: 30}
    - {work: 5ms, line: 51}
    - {work: 6ms, line: 49}
isolates:
  app: [{call: f}, {call: f}]
expect:
  - {stack: f, line: 10, self: 4}
  - {stack: f, line: 30, self: 8}
  - {stack: f, line: 49, self: 12}
  - {stack: f, line: 50, self: 2}
  - {stack: f, line: 51, self: 10}
  - {stack: f, line: 90, self: 6}
