about: >
  An sp outside the stack, or above fp, leaves only the pc. Any other does no harm.
functions:
  main: [{call: a}]
  a: [{call: b}]
  b:
    - {corrupt: sp, with: junk, do: [{work: 1ms}]}
    - {corrupt: sp, with: zero, do: [{work: 2ms}]}
    - {corrupt: sp, with: loop, do: [{work: 4ms}]}
    - {corrupt: sp, with: stale, do: [{work: 8ms}]}
    - {corrupt: sp, with: outer, do: [{work: 16ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);b", self: 19} # junk, zero and outer
  - {counter: bad_registers, count: 19}
  - {stack: "main;a;b", self: 12}
