about: >
  With no start, a child is profiled throughout as its parent is, and the two profiles add up. It
  cannot yield the coroutine that forked, so both of its ms are spent there.
functions:
  task: [{work: 1ms}, {fork: [{work: 1ms}, {yield: now}, {work: 1ms}]}, {yield: now}]
  main: [{resume: task}, {work: 1ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;task", self: 3}
  - {stack: main, self: 1}
