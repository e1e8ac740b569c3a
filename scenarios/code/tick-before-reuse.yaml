about: Three functions use one address in turn before any tick is resolved. Each keeps its own ticks.
profiler: {ring: 256} # room for a sweep
functions:
  f: [{work: 1ms}]
  g: [{work: 2ms}]
  h: [{work: 4ms}]
isolates:
  app: [{drain: pause}, {call: f}, {free: f}, {call: g}, {free: g}, {call: h}, {drain: resume}]
expect:
  - {stack: f, self: 1}
  - {stack: g, self: 2}
  - {stack: h, self: 4}
  - {counter: code_freed, count: 2}
  - {counter: code_evicted, count: 0}
