about: >
  Natives of one name at 64 addresses outgrow the table of answers and fill it. They are one function,
  so they share a node, in the first round and in the second, which finds them all known.
vm: {natives: unannounced, code: packed}
functions:
  main: [
    &n {native: read, do: [{work: 1ms}]},
    *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n,
    *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n,
    *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n,
  ]
isolates:
  app: [{call: main}, {call: main}]
expect:
  - {stack: "main;read", nodes: 1, self: 128}
  - {counter: lost_unresolved, count: 0}
