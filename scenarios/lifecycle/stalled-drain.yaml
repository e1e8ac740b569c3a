about: The default ring holds a stall of 64 ticks, so none is lost.
functions:
  stalled: [{work: 64ms}]
isolates:
  app: [{drain: pause}, {call: stalled}, {drain: resume}, {work: 2ms}]
expect:
  - {stack: stalled, self: 64}
  - {stack: (program), self: 2}
  - {counter: lost_ring_full, count: 0}
