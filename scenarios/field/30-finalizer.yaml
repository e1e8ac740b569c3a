about: >
  The collector calls a finalizer, once in a collection and once before a deopt has ended. Its frames
  stand on those that were interrupted, and the collector's own time is apart from theirs.
functions:
  main: [{gc: 1ms, finalizer: close}, {call: hot}]
  hot: [{work: 4ms}, {deopt: wrong map, finalizer: close}, {work: 8ms}]
  close: [{work: 2ms}]
isolates:
  app: [{optimize: main, inline: [hot, close]}, {call: main}]
expect:
  - {stack: (garbage collector), self: 1}
  - {stack: "main;close", self: 2}
  - {stack: "main;hot;close", self: 2}
  - {stack: "main;hot", self: 12}
  - {state: managed, count: 16}
