about: >
  Each caller takes the dead one's place, so consecutive ticks have the same return addresses. The callers
  of one tick must not be kept for the next.
functions:
  a: [{call: leaf}]
  b: [{call: leaf}]
  c: [{call: leaf}]
  leaf: [{work: 2ms}]
isolates:
  app: [{compile: leaf}, {call: a}, {free: a}, {call: b}, {free: b, announce: false}, {call: c}]
expect:
  - {stack: "a;leaf", self: 2}
  - {stack: "b;leaf", self: 2}
  - {stack: "c;leaf", self: 2}
