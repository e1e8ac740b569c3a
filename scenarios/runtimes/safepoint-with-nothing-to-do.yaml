about: >
  A safepoint drains only if a tick waits for it. A collection's ticks do not, so under a pause they fill the
  ring, however many safepoints pass.
profiler: {name: core-deferred, ring: 2}
vm: {interpreter: own-stack}
functions:
  main: [{repeat: 1, do: [{work: 1ms}]}, {drain: pause}, {repeat: 5, do: [{gc: 1ms}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 1}
  - {stack: (garbage collector), self: 2}
  - {counter: lost_ring_full, count: 3}
