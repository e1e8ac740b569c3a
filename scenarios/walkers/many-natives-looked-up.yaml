about: >
  Forty natives of one name, at forty addresses, outgrow the table of answers. They are one function,
  so they share a node, in the first round and in the second, which finds them all known.
vm: {natives: unannounced}
functions:
  main: [
    &n {native: read, do: [{work: 1ms}]},
    *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n,
    *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n, *n,
  ]
isolates:
  app: [{call: main}, {call: main}]
expect:
  - {stack: "main;read", nodes: 1, self: 80}
  - {counter: lost_unresolved, count: 0}
