about: >
  On the CPU clock, waiting gets no ticks and the timer keeps its place across it. Kernel timers
  send the signals.
sampler: {clock: cpu}
functions:
  before: [{work: 2.5ms}]
  after: [{work: 1.5ms}]
isolates:
  app: [{call: before}, {idle: 10.2ms}, {call: after}]
expect:
  - {stack: before, self: 2}
  - {stack: after, self: 2}
  - {stack: (idle), absent: true}
  - {counter: sent_by_processor, count: 0}
