about: >
  The core publishes each tick with a release, and reads it after an acquire.
profiler: core
functions:
  first: [{work: 1.5ms}]
  second: [{work: 2ms}]
isolates:
  app: [{call: first}, {call: second}]
hunt: {strategy: exhaustive}
expect:
  - {stack: first, self: 1}
  - {stack: second, self: 2}
