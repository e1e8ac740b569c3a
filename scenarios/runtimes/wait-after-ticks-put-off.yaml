about: >
  Two ticks still wait for a safepoint when an announced wait begins, and are given up. The wait's own ticks
  are named by the profiler's thread, more of them than max_depth, and a slower profile gets its share.
profiler: {name: core-deferred, max_depth: 3}
vm: {interpreter: own-stack}
functions:
  main: [{work: 2500us}, {native: poll, do: [{idle: 8ms, announced: true}]}]
isolates:
  app: [{start: all}, {start: half, interval: 2ms}, {call: main}]
expect:
  - {profile: all, stack: "main;poll", self: 8}
  - {profile: half, stack: "main;poll", self: 4}
  - {counter: lost_unwalkable, count: 2}
