about: Outside any function, the embedder's notice tells waiting from working.
functions:
  task: [{work: 1ms}]
isolates:
  app:
    - work: 2ms
    - idle: 5ms
    - call: task
    - work: 1ms
expect:
  - {stack: (program), self: 3}
  - {stack: (idle), self: 5}
  - {stack: task, self: 1}
  - {counter: idle_ignored, count: 0}
