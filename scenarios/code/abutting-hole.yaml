about: >
  New code, and then moved code, exactly fills the hole that dead code left between two neighbours.
  Each evicts the dead code and neither neighbour.
vm: {code: packed}
functions:
  left: [{work: 1ms}]
  dead: [{work: 2ms}]
  right: [{work: 4ms}]
  new: [{work: 8ms}]
  moved: [{work: 16ms}]
isolates:
  app:
    - compile: left
    - call: dead
    - compile: right
    - compile: moved
    - {free: dead, announce: false}
    - call: new
    - {free: new, announce: false}
    - {move: moved, others: stopped}
    - call: left
    - call: moved
    - call: right
expect:
  - {stack: left, self: 1}
  - {stack: dead, self: 2}
  - {stack: right, self: 4}
  - {stack: new, self: 8}
  - {stack: moved, self: 16}
  - {counter: code_evicted, count: 2}
