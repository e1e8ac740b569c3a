about: >
  A walk of a copied stack trusts it no more than the handler trusts a live one. Each damage has a line of
  its own.
vm: {interpreter: machine-stack}
functions:
  main: [{native: each, do: [{call: caller}]}]
  caller: [{call: f}]
  f:
    - {corrupt: return-address, with: junk, do: [{work: 1ms}]}
    - {corrupt: saved-fp, with: junk, do: [{work: 1ms}]}
    - {corrupt: saved-fp, with: loop, do: [{work: 1ms}]}
    - {corrupt: saved-fp, with: stale, do: [{work: 1ms}]}
    - {corrupt: saved-fp, with: unaligned, do: [{work: 1ms}]}
    - {corrupt: saved-fp, with: last, do: [{work: 1ms}]}
    - {corrupt: fp, with: zero, do: [{work: 1ms}]}
    - {corrupt: fp, with: stale, do: [{work: 1ms}]}
    - {corrupt: fp, with: last, do: [{work: 1ms}]}
    - {corrupt: sp, with: junk, do: [{work: 1ms}]}
    - {corrupt: sp, with: loop, do: [{work: 1ms}]}
    - {corrupt: sp, with: outer, do: [{work: 1ms}]}
    - {corrupt: entry-fp, with: loop, do: [{work: 1ms}]}
    - {corrupt: entry-fp, with: beyond, do: [{work: 1ms}]}
    - {corrupt: saved-exit-fp, with: zero, do: [{work: 1ms}]}
    - {corrupt: saved-exit-fp, with: unaligned, do: [{work: 1ms}]}
    - native: read
      do:
        - {corrupt: exit-fp, with: stale, do: [{work: 1ms}]}
        - {corrupt: exit-fp, with: unaligned, do: [{work: 1ms}]}
isolates:
  app: [{compile: f}, {call: main}]
expect:
  - {counter: queued, count: 18}
  - {stack: "(truncated);caller;f", self: 2..} # a bad saved exit frame cuts at the entry frame
  - {stack: "main;each;caller;f", self: ..2} # only a wrong sp can leave the walk whole
