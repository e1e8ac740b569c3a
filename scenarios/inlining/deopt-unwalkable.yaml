about: >
  With no anchor, a frame in pieces cannot be walked. Of 10 signals, two keep the pc's functions,
  seven are in the deoptimiser's own code and are declined, and the last finds the frames whole.
functions:
  main: [{call: f}]
  f: [{call: g}]
  g: [{signal: deopt}, {deopt: wrong map, walkable: false}]
isolates:
  app: [{optimize: f, inline: [g]}, {call: main}]
expect:
  - {stack: "(truncated);f;g", self: 1} # the pc is still in optimised code
  - {stack: "(truncated);g", self: 1} # and now in g's own
  - {stack: "main;f;g", self: 1}
  - {counter: lost_unresolved, count: 7}
  - {verdict: declined, count: 7}
