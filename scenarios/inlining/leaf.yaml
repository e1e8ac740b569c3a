about: One machine frame holds three functions. The pc alone says which of them a tick is in.
functions:
  outer: [{work: 1ms}, {call: middle}]
  middle: [{call: inner}, {work: 2ms}]
  inner: [{work: 4ms}]
isolates:
  app: [{optimize: outer, inline: [middle, inner]}, {call: outer}]
expect:
  - {stack: outer, self: 1}
  - {stack: "outer;middle", line: 3, self: 2}
  - {stack: "outer;middle;inner", line: 2, self: 4}
  - {counter: code_created, count: 3} # two stubs and outer
