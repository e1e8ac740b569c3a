about: >
  A stop leaves the signal ignored, and an exec fails while a handler of the program's stands in its place. The
  program then puts back what it found. That is still the core's doing, so a later exec gets the default action.
isolates:
  app: [{start: p}, {stop: p}, {work: 1ms}, {exec: fails}, {work: 2ms}, {fork: [{work: 1ms}], then: exec}]
  other: {after: 500us, body: [{displace: 1ms}]}
expect:
  - {check: handler-left, count: 0}
