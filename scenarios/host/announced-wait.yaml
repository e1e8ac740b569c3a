about: >
  Each signal would start these waits again, as it does a poll that is retried, so neither would end. They
  are announced, so the thread gets no signal, and their ticks still have the right stacks.
functions:
  main:
    - work: 2500us
    - {native: poll, do: [{idle: 5ms, restarts: true, announced: true}]}
    - work: 1ms
isolates:
  app: [{call: main}, {idle: 3ms, restarts: true, announced: true}]
expect:
  - {stack: main, self: 3}
  - {stack: "main;poll", self: 5}
  - {stack: (idle), self: 3}
  - {counter: signals, count: 3}
  - {counter: waited, count: 8}
hunt: {runs: 100}
