about: One isolate forks while another reports bytecode. No lock of the profiler may stay held in the child.
profiler: core-deferred
vm: {interpreter: own-stack}
functions: {f: [{work: 1ms}, {call: g}], g: []}
isolates:
  app: [{fork: [{call: g}]}]
  other: [{call: g}, {free: g}, {call: f}]
expect:
  - {verdict: wrong, count: 0}
  - {profile: other, stack: f, total: 1}
hunt: {runs: 300}
