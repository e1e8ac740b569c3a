about: >
  One thread forks just as a tick is processed and another thread's code changes, and the hunt puts
  the fork inside each of those. The child compiles, and takes a profile of its own.
functions:
  main:
    - work: 1ms
    - fork: [{start: child}, {call: serve}]
    - work: 1ms
  serve: [{work: 3ms}]
  jit: [{work: 1ms}, {optimize: jit}, {move: jit}, {work: 1ms}]
isolates:
  app:
    body: [{start: parent}, {call: main}]
    threads:
      compiler: [{call: jit}]
expect:
  - {profile: parent, stack: main, self: 2, total: 2}
  - {profile: parent, stack: jit, self: 2}
  - {profile: child, stack: main, self: 0, total: 3}
  - {profile: child, stack: "main;serve", self: 3}
hunt: {runs: 100}
