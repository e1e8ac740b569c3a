about: >
  A signal lands at each of the 14 stores that turn one frame into two. For the 11 in the middle
  the walk starts from the anchor, and all are exact.
functions:
  main: [{call: f}]
  f: [{call: g}]
  g: [{signal: deopt}, {deopt: wrong map}]
isolates:
  app: [{optimize: f, inline: [g]}, {call: main}]
expect:
  - {stack: "main;f;g", self: 14}
  - {counter: walk_anchor, count: 11}
  - {state: deopt, count: 9}
