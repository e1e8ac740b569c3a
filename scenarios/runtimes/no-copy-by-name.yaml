about: The same with ticks that wait for a safepoint, and frames that come by name, as in Lua.
vm: {interpreter: own-stack}
profiler: {name: core-deferred, stack_bytes: 0, max_depth: 3}
functions:
  main: [{call: spin}, {call: spin, depth: 3}]
  spin: [{repeat: 2, do: [{work: 1ms}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;spin", self: 2}
  - {stack: "(truncated);spin;spin;spin", self: 2}
  - {counter: walk_managed, count: 4}
