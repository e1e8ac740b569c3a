about: >
  A stop leaves the signal ignored, and the program then installs a handler. The next stop must put that back,
  so the third profile still passes the program's signal on to it.
isolates:
  app: [{start: p}, {stop: p}, {work: 1ms}, {start: p}, {stop: p}, {start: p}, {signal: program, by: raise}, {stop: p}]
  other: {after: 500us, body: [{displace: 2ms}]}
expect:
  - {counter: passed_on, count: 1}
  - {counter: signals, count: 0}
