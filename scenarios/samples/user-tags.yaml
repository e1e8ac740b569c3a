about: Hits are counted by the innermost tag, which holds across calls.
functions:
  main:
    - work: 1ms
    - {tag: request, do: [{work: 2ms}, {tag: database, do: [{call: query}]}, {work: 8ms}]}
  query: [{work: 4ms}]
isolates:
  app: [{call: main}]
expect:
  - {tag: default, count: 1}
  - {tag: request, count: 10}
  - {tag: database, count: 4}
