about: >
  With no copy of the stack, the frames that the VM supplies are the whole of it. That suits a program
  which is all interpreted, coroutines included, and such stacks are cut at max_depth like any others.
vm: {interpreter: own-stack}
profiler: {stack_bytes: 0, max_depth: 3}
functions:
  main: [{work: 1ms}, {call: leaf}, {resume: task}, {call: leaf, depth: 3}, {call: leaf, depth: 30}]
  task: [{call: leaf}, {sample: now}]
  leaf: [{work: 2ms}]
isolates:
  app: [{work: 1ms}, {call: main}]
expect:
  - {stack: (program), self: 1}
  - {stack: main, self: 1}
  - {stack: "main;leaf", self: 2}
  - {stack: "main;task;leaf", self: 2}
  - {stack: "main;task", requests: 1}
  - {stack: "(truncated);leaf;leaf;leaf", self: 4}
  - {counter: cut_depth, count: 4}
