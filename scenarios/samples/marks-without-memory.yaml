about: >
  With no memory for a new node, a sample on demand, an allocation and a deopt each fail, and say
  so. Once memory is back they are counted.
functions:
  f: [{memory: off}, {sample: now}, {allocate: Point}, {deopt: wrong map}, {memory: on}, {call: g}]
  g: [{sample: now}, {allocate: Point}]
isolates:
  app: [{compile: f}, {optimize: f}, {compile: g}, {call: f}]
expect:
  - {stack: f, requests: 0, allocations: 0, deopts: 0, reason: wrong map}
  - {stack: "f;g", requests: 1, allocations: 1}
  - {counter: requests, count: 2}
  - {counter: allocations, count: 2}
  - {counter: deopts, count: 1}
