about: >
  Lua's shape. The interpreter keeps its own stack, which is named at a safepoint and not in the
  handler. A coroutine stands on its resumer, a C function calls back, and a tail call replaces
  its caller. Each loop's back edge takes the ticks of its body, however many: the 100 of the
  read outnumber the ring. This VM has no return hook, so they go to the native's caller.
profiler: {name: core-deferred, lines: caller}
vm: {interpreter: own-stack}
functions:
  main:
    script: main.lua
    body:
      - repeat: 3
        do: [{resume: produce}, {call: consume}]
      - call: load
  produce:
    - repeat: 3
      do: [{call: parse}, {yield: now}]
  parse: [{call: scan, tail: true}]
  scan: [{repeat: 2, do: [{work: 1ms}]}]
  consume: [{native: sort, do: [{call: compare}]}]
  compare: [{repeat: 1, do: [{work: 1ms}]}]
  load: [{repeat: 1, do: [{native: read, do: [{idle: 100ms}]}]}]
isolates:
  lua: [{call: main}]
expect:
  - {stack: "main;produce;scan", self: 6}
  - {stack: "main;consume;sort;compare", self: 3}
  - {stack: "main;load", self: 100}
  - {verdict: exact, count: 109}
  - {counter: resolved, count: 109}
