about: >
  Three ticks meet a deep stack for the first time while no memory is to be had. The handler needs
  none, so all three are kept.
functions:
  deep: [{drain: pause}, {memory: off}, {work: 3ms}, {memory: on}, {drain: resume}]
isolates:
  app: [{call: deep, depth: 4}]
expect:
  - {stack: "deep;deep;deep;deep", self: 3}
  - {counter: lost_no_memory, count: 0}
