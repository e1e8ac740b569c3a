about: >
  An exit fp that is not below the entry frame is passed over for the registers. Any other leads
  to no native, and the tick is declined.
functions:
  main: [{call: a}]
  a:
    - native: b
      do:
        - {corrupt: exit-fp, with: junk, do: [{work: 1ms}]}
        - {corrupt: exit-fp, with: zero, do: [{work: 2ms}]}
        - {corrupt: exit-fp, with: loop, do: [{work: 4ms}]}
        - {corrupt: exit-fp, with: stale, do: [{work: 8ms}]}
        - {corrupt: exit-fp, with: outer, do: [{work: 16ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;a;b", self: 3} # junk and zero
  - {counter: lost_unwalkable, count: 8} # stale
  - {counter: lost_unresolved, count: 20} # loop and outer
  - {verdict: wrong, count: 0}
