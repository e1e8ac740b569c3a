about: >
  Frames that come by name are cut at max_depth like any others, also where a native takes one of
  the places. Requests use them too, and a slower profile keeps its share of the ticks that wait.
profiler: {name: core-deferred, max_depth: 3}
vm: {interpreter: own-stack}
functions:
  spin: [{repeat: 1, do: [{work: 4ms}]}, {sample: now}]
  each: [{native: map, do: [{call: spin, depth: 2}]}]
isolates:
  app:
    - start: all
    - {start: half, interval: 2ms}
    - {call: spin, depth: 3}
    - {call: spin, depth: 4}
    - call: each
expect:
  - {profile: all, stack: "spin;spin;spin", self: 4, requests: 1}
  - {profile: all, stack: "(truncated);spin;spin;spin", self: 4, requests: 1}
  - {profile: all, stack: "(truncated);map;spin;spin", self: 4}
  - {profile: half, stack: "spin;spin;spin", self: 2}
  - {counter: cut_depth, count: 8}
