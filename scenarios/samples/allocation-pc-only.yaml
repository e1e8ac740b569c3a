about: With fp of no use, an allocation falls back to the pc, and is still counted once.
functions:
  main: [{call: make}]
  make: [{corrupt: fp, do: [{allocate: Point}]}, {allocate: Point}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);make", allocations: 1}
  - {stack: "main;make", allocations: 1}
  - {counter: allocations, count: 2}
