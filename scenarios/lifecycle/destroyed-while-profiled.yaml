about: >
  An isolate is destroyed with two profiles and the log running, and ticks waiting. It leaves no
  thread or memory behind, and the other isolate keeps the handler and every tick.
vm: {teardown: abrupt, handler: plain}
functions:
  f: [{work: 2ms}]
  g: [{work: 5ms}]
isolates:
  doomed: [{start: a}, {start: b}, {log: on}, {drain: pause}, {call: f}]
  survivor: [{start: c}, {call: g}, {stop: c}]
expect:
  - {profile: a, stack: f, absent: true}
  - {profile: c, stack: g, self: 5}
  - {counter: resolved, count: 7}
  - {counter: logged, count: 2}
hunt: {runs: 100}
