about: >
  The program has a handler of its own. It is displaced while a profile or the log runs, takes the
  signal in between, and is back at the end.
vm: {handler: plain}
functions:
  first: [{work: 2ms}]
  second: [{work: 3ms}]
isolates:
  app:
    - start: p
    - call: first
    - stop: p
    - signal: now
    - log: on
    - start: p
    - call: second
    - stop: p
    - work: 1ms
    - log: off
  other: {after: 1ms, body: [{start: q}, {stop: q}]}
expect:
  - {profile: p, stack: first, self: 2}
  - {profile: p, stack: second, self: 3}
  - {counter: signals, count: 6}
  - {counter: os_discarded, count: 1}
hunt: {runs: 100}
