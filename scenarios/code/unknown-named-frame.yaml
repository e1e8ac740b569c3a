about: >
  There is no memory for the report of a function, nor for its name when the VM supplies that. The request has
  no stack, and its caller does not stand in for it.
profiler: core-deferred
vm: {interpreter: own-stack}
functions:
  main: [{sample: now}, {memory: off}, {call: f}, {memory: on}]
  f: [{sample: now}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, requests: 1}
  - {stack: "main;f", absent: true}
  - {counter: requests, count: 2}
