about: A profiler that keeps only the innermost frame must still ask which function the loop runs.
vm: {interpreter: own-stack}
profiler: {walker: pc-only}
functions:
  main: [{work: 1ms}, {call: leaf}]
  leaf: [{work: 2ms}, {native: read, do: [{work: 4ms}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);main", self: 1}
  - {stack: "(truncated);leaf", self: 2}
  - {stack: "(truncated);read", self: 4}
