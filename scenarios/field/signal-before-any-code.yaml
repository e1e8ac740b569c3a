about: A signal comes before the thread has ever entered managed code. Nothing is walked.
functions:
  main: [{work: 1ms}]
isolates:
  app: [{signal: now}, {call: main}]
expect:
  - {stack: (program), self: 1}
  - {stack: main, self: 1}
  - {counter: walk_none, count: 1}
