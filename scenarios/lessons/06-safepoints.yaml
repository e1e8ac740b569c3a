about: >
  If a thread can be sampled only where it is convenient, who gets the blame?
sampler: {delivery: safepoint}
functions:
  main: [{repeat: 4, do: [{call: crunch}, {call: note}]}]
  crunch: [{work: 3ms}]
  note: []
isolates:
  app: [{call: main}]
expect:
  # The three signals of each round merge, and wait for the entry of note.
  - {stack: "main;crunch", absent: true}
  - {stack: "main;note", self: 4}
  - {stack: "main;note", seeds: 2, share: 100%, bias: 100%}
  - {counter: os_merged, count: 8}
  - {verdict: exact, count: 4}
