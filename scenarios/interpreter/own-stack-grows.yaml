about: >
  Forty interpreted frames share one machine frame. Their records move each time that they outgrow
  their memory, and the bytecode moves under them too.
vm: {interpreter: own-stack}
profiler: {max_depth: 3}
functions:
  main: [{call: deep, depth: 39}, {work: 4ms}]
  deep: [{work: 1ms}, {move: deep}, {move: main}, {work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);deep;deep;deep", self: 3}
  - {stack: main, self: 4}
  - {counter: cut_depth, count: 3}
