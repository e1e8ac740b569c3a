about: >
  A switch changes the registers and the published fields one at a time, and a tick at any of those
  steps is exact. The first switch takes ten steps, up to the coroutine's entry frame.
functions:
  main: [{signal: switch}, {resume: task}]
  task: []
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 10}
  - {verdict: exact, count: 10}
