about: >
  The pc-only walker keeps the innermost of the frames that come by name. A thread that had no
  memory to attach passes its safepoints unharmed, and is not sampled.
profiler: {name: core-deferred, walker: pc-only}
vm: {interpreter: own-stack}
functions:
  main: [{call: spin}]
  spin: [{repeat: 2, do: [{work: 1ms}]}]
isolates:
  app:
    body: [{memory: off}, {work: 500us}, {memory: on}, {call: main}]
    threads:
      refused: {after: 100us, body: [{work: 500us}, {call: main}]}
expect:
  - {stack: "(truncated);spin", self: 2}
  - {counter: queued, count: 2}
