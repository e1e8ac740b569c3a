about: >
  Whatever replaces the return address, it is in no code. The leaf is kept and the stack is
  marked as cut.
functions:
  main: [{call: a}]
  a: [{call: b}]
  b:
    - {corrupt: return-address, with: junk, do: [{work: 1ms}]}
    - {corrupt: return-address, with: zero, do: [{work: 2ms}]}
    - {corrupt: return-address, with: loop, do: [{work: 4ms}]}
    - {corrupt: return-address, with: stale, do: [{work: 8ms}]}
    - {corrupt: return-address, with: outer, do: [{work: 16ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);b", self: 31}
  - {counter: cut_unresolved, count: 31}
