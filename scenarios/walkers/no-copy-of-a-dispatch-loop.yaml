about: Only a copy of the stack can tell which bytecode a dispatch loop runs, so without one its ticks are lost.
vm: {interpreter: machine-stack}
profiler: {stack_bytes: 0}
functions:
  main: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {counter: lost_unwalkable, count: 2}
