about: A native calls back into managed code, which leaves it again. The stack is whole throughout.
functions:
  main:
    - native: sort
      do: [{work: 1ms}, {call: compare}, {work: 1ms}]
  compare:
    - work: 3ms
    - {native: collate, do: [{work: 4ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;sort", self: 2, total: 9}
  - {stack: "main;sort;compare", self: 3}
  - {stack: "main;sort;compare;collate", self: 4}
  - {stack: compare, absent: true}
