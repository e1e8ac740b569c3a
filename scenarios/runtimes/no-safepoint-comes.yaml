about: >
  Ticks that wait for a safepoint are lost and counted if none comes: 2 when a collection's tick
  overtakes them, 3 at the stop, and 1 when their thread ends. None goes to a later stack.
profiler: core-deferred
vm: {interpreter: own-stack}
functions:
  overtaken: [{repeat: 1, do: [{work: 2ms}, {gc: 1ms}]}]
  stopped: [{repeat: 1, do: [{work: 3ms}, {stop: p}, {start: p}]}]
  ended: [{work: 1ms}]
  looping: [{repeat: 4, do: [{work: 1ms}]}]
isolates:
  app:
    body: [{start: p}, {call: overtaken}, {call: stopped}, {call: looping}]
    threads:
      short: {after: 7500us, body: [{call: ended}]}
expect:
  - {stack: (garbage collector), self: 1}
  - {stack: overtaken, self: 0}
  - {stack: stopped, self: 0}
  - {stack: looping, self: 4}
  - {counter: lost_unwalkable, count: 6}
  - {counter: queued, count: 11}
