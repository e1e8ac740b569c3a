about: A return address into inlined code expands to every function that is inlined there.
functions:
  outer: [{call: middle}]
  middle: [{call: inner}]
  inner: [{call: leaf}, {native: read, do: [{work: 3ms}]}, {work: 1ms}]
  leaf: [{work: 2ms}]
isolates:
  app: [{optimize: outer, inline: [middle, inner]}, {call: outer}]
expect:
  - {stack: "outer;middle;inner;leaf", self: 2}
  - {stack: "outer;middle;inner;read", self: 3}
  - {stack: "outer;middle;inner", self: 1}
