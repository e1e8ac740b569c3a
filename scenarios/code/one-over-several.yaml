about: >
  Three neighbours die, and only the first is announced. New code begins in its place, where the map has
  nothing, and reaches over the other two. It evicts both, and not the live code after them.
vm: {code: packed}
functions:
  a: [{work: 1ms}]
  b: [{work: 1ms}]
  c: [{work: 1ms}]
  after: [{work: 1ms}]
  long: [{work: 1ms}, {work: 1ms}, {work: 1ms}, {work: 1ms}, {work: 1ms}, {work: 1ms}, {work: 1ms}]
isolates:
  app:
    - {log: on}
    - {call: a}
    - {call: b}
    - {call: c}
    - {compile: after}
    - {free: a}
    - {free: b, announce: false}
    - {free: c, announce: false}
    - {call: long}
    - {call: after}
expect:
  - {stack: long, self: 7}
  - {stack: after, self: 1}
  - {counter: code_evicted, count: 2}
