about: >
  With no memory to be had, a profile keeps every hit. Its list of samples stops growing, and the
  hits that it lacks are counted.
isolates:
  app: [{memory: off}, {work: 1100ms}]
expect:
  - {stack: (program), self: 1100}
  # Each sample here takes 4 bytes, and is added while 17 of the list's first 4,096 are free: 1,020.
  - {counter: list_no_memory, count: 80}
