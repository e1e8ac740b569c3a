about: >
  The profile stops while the core's handler is displaced, and the program then puts that handler back. The
  next start must not take it for one of the program's, and forget the real one.
vm: {handler: plain}
isolates:
  app: [{start: p}, {work: 300us}, {stop: p}, {work: 1ms}, {start: p}, {signal: program}, {work: 2ms}, {stop: p}]
  other: {after: 100us, body: [{displace: 500us}]}
expect:
  - {stack: (program), self: 2}
  - {counter: passed_on, count: 1}
