about: Ticks that still wait for a safepoint when a profile is taken go to its next part.
profiler: core-deferred
vm: {interpreter: own-stack}
functions:
  main: [{repeat: 2, do: [{work: 2ms}, {take: app}, {work: 1ms}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 6}
  - {samples: 6}
