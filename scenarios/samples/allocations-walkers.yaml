about: Allocations use the walkers that ticks use, so they see inlining, exit frames and re-entry.
functions:
  main: [{call: make}, {native: read, do: [{allocate: Buffer}, {call: make}]}]
  make: [{allocate: Point}]
isolates:
  app: [{optimize: main, inline: [make]}, {call: main}]
expect:
  - {stack: "main;make", class: Point, allocations: 1}
  - {stack: "main;read", class: Buffer, allocations: 1}
  - {stack: "main;read;make", class: Point, allocations: 1}
