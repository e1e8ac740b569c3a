about: >
  A saved fp that does not rise, or leaves the stack, ends the walk. One that points at a true
  outer frame cannot be told from the real thing, and loses a frame.
functions:
  main: [{call: a}]
  a: [{call: b}]
  b:
    - {corrupt: saved-fp, with: junk, do: [{work: 1ms}]}
    - {corrupt: saved-fp, with: zero, do: [{work: 2ms}]}
    - {corrupt: saved-fp, with: loop, do: [{work: 4ms}]}
    - {corrupt: saved-fp, with: stale, do: [{work: 8ms}]}
    - {corrupt: saved-fp, with: outer, do: [{work: 16ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);a;b", self: 15}
  - {counter: cut_frame, count: 15}
  - {stack: "a;b", self: 16} # outer
  - {verdict: wrong, count: 16}
