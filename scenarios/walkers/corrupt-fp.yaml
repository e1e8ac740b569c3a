about: >
  An fp outside the live stack leaves only the pc. One that points at a true outer frame cannot
  be told from the real thing, and loses two frames.
functions:
  main: [{call: a}]
  a: [{call: b}]
  b:
    - {corrupt: fp, with: junk, do: [{work: 1ms}]}
    - {corrupt: fp, with: zero, do: [{work: 2ms}]}
    - {corrupt: fp, with: loop, do: [{work: 4ms}]}
    - {corrupt: fp, with: stale, do: [{work: 8ms}]}
    - {corrupt: fp, with: outer, do: [{work: 16ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);b", self: 11} # junk, zero and stale
  - {counter: bad_registers, count: 11}
  - {stack: "main;a;b", self: 4} # loop is the value that fp had
  - {stack: b, self: 16} # outer
  - {verdict: wrong, count: 16}
