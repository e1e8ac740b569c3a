about: >
  The copy has room for max_depth frames and a little more. Here it runs out in a coroutine, between two
  stacks and in the resumer, and so does the room for the interpreter's records. The ring has one slot,
  so a word too many would lie outside it.
vm: {interpreter: own-stack}
profiler: {max_depth: 2, ring: 1, walker: native}
functions:
  main: [{resume: outer}]
  outer: [{resume: task}]
  task:
    - {call: compiled, depth: 1}
    - {call: compiled, depth: 5}
    - {call: compiled, depth: 9}
    - {call: compiled, depth: 13}
    - {call: compiled, depth: 17}
    - {call: compiled, depth: 21}
    - {call: compiled, depth: 25}
    - {call: interpreted, depth: 8}
    - {call: interpreted, depth: 11}
    - {call: interpreted, depth: 40}
  compiled: [{work: 1ms}, {dump: managed}]
  interpreted: [{work: 1ms}, {dump: managed}]
isolates:
  app: [{log: on}, {compile: compiled}, {call: main, depth: 30}]
expect:
  - {stack: "(truncated);task;compiled", self: 1}
  - {stack: "(truncated);compiled;compiled", self: 6}
  - {stack: "(truncated);interpreted;interpreted", self: 3}
  - {counter: cut_depth, count: 10}
