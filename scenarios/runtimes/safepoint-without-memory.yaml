about: >
  The list of ticks that wait has room for 4 at first. With no memory for the fifth, all 5 are
  lost. Later 2 wait, and there is no memory for their node.
profiler: core-deferred
vm: {interpreter: own-stack}
functions:
  crowded:
    - repeat: 1
      do: [{work: 2ms}, {memory: off}, {work: 3ms}, {sample: now}, {memory: on}, {work: 3ms}]
  starved:
    - {repeat: 1, do: [{work: 2ms}, {memory: off}]}
    - memory: on
isolates:
  app: [{call: crowded}, {call: starved}]
expect:
  - {stack: crowded, self: 3}
  - {stack: starved, self: 0}
  - {counter: lost_no_memory, count: 7}
