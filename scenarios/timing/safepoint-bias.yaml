about: >
  Signals wait for a safepoint, and hot has none after its entry. Its three ticks of each round
  merge and land on the entry of the next function, which takes no time at all.
sampler: {delivery: safepoint}
functions:
  main:
    - {repeat: 4, do: [{call: hot}, {call: innocent}]}
  hot: [{work: 3ms}]
  innocent: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;hot", absent: true}
  - {stack: "main;innocent", self: 4}
  - {counter: os_merged, count: 8}
  - {counter: lost_unanswered, count: 8}
