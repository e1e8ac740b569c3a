about: >
  The exit frame that an entry frame saves must lie between it and the next entry frame, and be
  aligned. The chain must arrive at the published entry frame, or else it runs on into the embedder.
functions:
  main: [{native: each, do: [{call: callback}]}]
  callback:
    - {corrupt: saved-exit-fp, with: zero, do: [{work: 1ms}]}
    - {corrupt: saved-exit-fp, with: last, do: [{work: 2ms}]}
    - {corrupt: saved-exit-fp, with: unaligned, do: [{work: 4ms}]}
    - {corrupt: entry-fp, with: stale, do: [{work: 8ms}]}
    - {corrupt: entry-fp, with: beyond, do: [{work: 16ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);callback", self: 15}
  - {stack: "(truncated);main;each;callback", self: 16}
  - {counter: cut_frame, count: 15}
  - {counter: cut_unresolved, count: 16}
