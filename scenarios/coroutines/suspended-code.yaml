about: >
  Code moves while a suspended coroutine has a frame in it, and other code takes its place. Then the
  resumer is deoptimised under the running coroutine.
functions:
  main: [{resume: task}, {move: task, others: stopped}, {call: other}, {resume: task}, {work: 8ms}]
  task: [{yield: now}, {work: 2ms}, {deopt: dependency, of: main}, {work: 4ms}]
  other: [{work: 1ms}]
isolates:
  app: [{optimize: main}, {call: main}]
expect:
  - {stack: "main;other", self: 1}
  - {stack: "main;task", self: 6}
  - {stack: main, self: 8}
  - {counter: deopts, count: 1}
