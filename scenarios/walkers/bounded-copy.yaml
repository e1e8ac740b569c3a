about: The handler copies a bounded part of a deep stack, which is enough for max_depth frames.
vm: {frames: sp}
profiler: {max_depth: 4}
functions:
  main: [{call: deep, depth: 100}]
  deep: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);deep;deep;deep;deep", self: 2}
  - {counter: cut_depth, count: 2}
