about: A signal at the very first instruction of an inlined function is in that function.
functions:
  outer: [{signal: inline}, {call: middle}]
  middle: {line: 20, body: [{call: inner}]}
  inner: {line: 30}
isolates:
  app: [{optimize: outer, inline: [middle, inner]}, {call: outer}]
expect:
  - {stack: "outer;middle", line: 20, self: 1}
  - {stack: "outer;middle;inner", line: 30, self: 1}
  - {stack: outer, self: 0}
