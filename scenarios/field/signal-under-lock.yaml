about: >
  Two threads register code and dump their stacks, both of which take the profiler's locks. The
  hunt lands signals on the holder and holds it up there. The handler wants no lock, so all go on.
sampler: {clock: cpu}
functions:
  trace: [{dump: native}, {move: trace}, {work: 2ms}]
  jit: [{optimize: jit}, {work: 1ms}, {free: jit}]
isolates:
  app:
    body: [{call: trace}]
    threads:
      compiler: [{call: jit}]
expect:
  - {stack: trace, self: 2}
  - {stack: jit, self: 1}
  - {counter: dumps, count: 1}
hunt: {runs: 200}
