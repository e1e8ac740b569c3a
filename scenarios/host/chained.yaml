about: >
  The program's handler takes the profiler's place and calls it, so no tick is lost. A stop leaves that
  handler alone. The next start displaces it, so now each calls the other, and a signal of the program's
  must not go round for ever.
functions:
  before: [{work: 2500us}]
  after: [{work: 1200us}, {signal: program}, {work: 1ms}]
isolates:
  app:
    body: [{start: p}, {call: before}, {stop: p}, {signal: program}, {start: p}, {call: after}, {stop: p}]
    threads:
      chainer: {after: 500us, body: [{displace: 2800us, chains: true}]}
expect:
  - {stack: before, self: 2}
  - {stack: after, self: 2}
  - {stack: (program), self: 2} # the chainer's, at 1 and 2 ms
  - {stack: (lost), self: 0}
  - {counter: displaced, count: 2}
  - {counter: passed_on, count: 2}
hunt: {runs: 200}
