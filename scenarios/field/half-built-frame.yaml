about: >
  Frames of every kind are built and torn down one store at a time, and the hunt lets a tick fall
  between any two. No walk reads a slot that has not been written yet.
sampler: {clock: cpu}
functions:
  main: [{repeat: 2, do: [{call: each}]}]
  each: [{native: iterate, do: [{call: block}]}]
  block: [{work: 1ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;each;iterate;block", self: 2}
hunt: {runs: 200}
