about: >
  The core had no memory to learn of the function unknown, which then moves to where dead lay, and from
  there onto the grave of buried. Its ticks are lost, and get neither name. As a caller it cuts the stack.
functions:
  dead: [{work: 1ms}, {call: leaf}]
  buried: [{work: 1ms}, {call: leaf}]
  unknown: [{work: 4ms}, {call: leaf}]
  leaf: [{work: 2ms}]
isolates:
  app:
    - {call: dead}
    - {call: buried}
    - {memory: off}
    - {compile: unknown}
    - {memory: on}
    - {free: dead, announce: false}
    - {move: unknown}
    - {call: unknown}
    - {free: buried, announce: false}
    - {move: unknown, others: stopped}
    - {call: unknown}
    - {bailout: unheard of, of: unknown}
expect:
  - {stack: dead, total: 3}
  - {stack: buried, total: 3}
  - {stack: "(truncated);leaf", self: 4}
  - {counter: lost_unresolved, count: 8}
  - {counter: cut_unresolved, count: 4}
  - {counter: code_evicted, count: 2}
