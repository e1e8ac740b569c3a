about: A stub never has a frame. Its caller is recovered at every tick, here an inlined one.
functions:
  main: [{call: store}]
  store: [{call: write_barrier}]
  write_barrier: {kind: stub, body: [{work: 3ms}]}
isolates:
  app: [{optimize: main, inline: [store]}, {call: main}]
expect:
  - {stack: "main;store;write_barrier", self: 3}
  - {counter: callers_recovered, count: 3}
