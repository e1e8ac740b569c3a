about: >
  The program of frame-pointers, of whose interpreted frames only the innermost is kept.
vm: {interpreter: machine-stack, prices: {step: 1ms}}
profiler: {walker: pc-only}
functions:
  main:
    - native: each
      do: [{call: Helper}, {native: each, do: [{resume: task}]}]
    - {native: quick, exit: fast, do: [{work: 1ms}]}
    - {optimize: hot, inline: [leaf]}
    - call: hot
    - resume: task
  task: [{call: stub}, {resume: inner}, {yield: now}, {call: leaf, depth: 2}, {dump: native}]
  inner: [{native: poll, do: [{sample: now}, {call: leaf}]}]
  hot: [{call: leaf}, {deopt: overflow}, {work: 1ms}]
  Helper: {kind: internal, body: [{work: 1ms}]}
  leaf: [{work: 1ms}]
  stub: {kind: stub, body: [{work: 1ms}]}
isolates:
  app: [{log: on}, {call: main}]
expect:
  - {stack: "(truncated);leaf", self: 3..}
  - {stack: "(truncated);stub", self: 1..}
  - {stack: "(truncated);poll", requests: 1}
