about: >
  The program had a handler for the signal first, and raises it ten times for its own use. Each of those
  reaches its handler, and none is a tick.
vm: {handler: plain}
functions:
  main:
    - repeat: 5
      do: [{work: 300us}, {signal: program}, {signal: program, by: raise}, {work: 700us}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 5}
  - {counter: signals, count: 5}
  - {counter: passed_on, count: 10}
hunt: {runs: 200}
