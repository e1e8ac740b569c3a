about: Ticks wait in the ring while their code moves and g takes its address. They still belong to f.
profiler: {ring: 256} # room for a sweep
functions:
  f: [{work: 2ms}]
  g: [{work: 3ms}]
isolates:
  app: [{drain: pause}, {call: f}, {move: f}, {call: g}, {call: f}, {drain: resume}]
expect:
  - {stack: f, self: 4}
  - {stack: g, self: 3}
  - {counter: code_moved, count: 1}
