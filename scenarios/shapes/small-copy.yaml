about: >
  The copy is too small for the stack, and a tick falls on every step, so its end passes over every slot of
  every kind of frame. Each sample is whole, or right as far as it goes. This one has frame pointers.
vm: {prices: {step: 1ms}}
profiler: {stack_bytes: 100}
functions:
  main: [{native: each, do: [{call: callback}]}]
  callback: [{call: inner}, {resume: task}]
  inner: [{native: map, do: [{call: leaf}]}, {native: quick, exit: fast, do: [{work: 1ms}]}]
  task: [{call: leaf}]
  leaf: [{work: 1ms}]
isolates:
  app: [{log: on}, {call: main}]
expect:
  - {verdict: wrong, count: 0}
  - {stack: main, self: 1..}
  - {stack: "main;each;callback;inner;map;leaf", absent: true}
  - {counter: cut_frame, count: 1..}
