about: >
  A coroutine's stack is far from its thread's. A profiler that copies or walks a stack
  must go by the bounds of the one that sp is on.
functions:
  main: [{work: 1ms}, {resume: task}]
  task: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 1}
  - {stack: "main;task", self: 2}
