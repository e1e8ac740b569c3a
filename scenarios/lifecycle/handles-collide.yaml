about: >
  In the core's table of threads, a, b and c all want the last slot, so they wrap round to the first
  two, and d, which wants the first, goes to the third. They leave from the front, so the others are
  found past tombstones. e then takes a tombstone, and the last ones leave from the back.
functions:
  in_a: [{work: 1ms}]
  in_b: [{work: 2ms}]
  in_c: [{work: 8ms}]
  in_d: [{work: 5ms}]
  in_e: [{work: 4ms}]
isolates:
  app:
    body: []
    threads:
      a: {handle: 5792, body: [{call: in_a}]}
      b: {handle: 11584, body: [{call: in_b}]}
      c: {handle: 17376, body: [{call: in_c}]}
      d: {handle: 17497, body: [{call: in_d}]}
      e: {handle: 23168, after: 2.5ms, body: [{call: in_e}]}
expect:
  - {stack: in_a, self: 1}
  - {stack: in_b, self: 2}
  - {stack: in_c, self: 8}
  - {stack: in_d, self: 5}
  - {stack: in_e, self: 4}
  - {counter: lost_stray, count: 0}
hunt: {runs: 100}
