about: Nested loops multiply, and a loop of no rounds runs nothing.
functions:
  main:
    - repeat: 3
      do:
        - work: 1ms
        - {repeat: 4, do: [{call: cell}]}
    - {repeat: 0, do: [{call: never}]}
  cell: [{work: 2ms}]
  never: [{work: 1s}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 3}
  - {stack: "main;cell", self: 24, nodes: 1}
  - {stack: "main;never", absent: true}
