about: No event tells that f has died. The code that takes its address evicts it from the map.
functions:
  f: [{work: 2ms}]
  g: [{work: 3ms}]
isolates:
  app: [{call: f}, {free: f, announce: false}, {call: g}]
expect:
  - {stack: f, self: 2}
  - {stack: g, self: 3}
  - {counter: code_evicted, count: 1}
  - {counter: code_freed, count: 0}
