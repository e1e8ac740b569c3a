about: >
  The program of frame-pointers, with the interpreter's own stack and no frame pointers.
vm: {interpreter: own-stack, frames: sp, prices: {step: 1ms}}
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
  - {stack: "main;each;each;task;stub", self: 1..}
  - {stack: "main;each;each;task;inner;poll", requests: 1}
  - {stack: "main;each;each;task;inner;poll;leaf", self: 1..}
  - {stack: "main;quick", self: 1..}
  - {stack: "main;hot;leaf", self: 1..}
  - {stack: "main;task;leaf;leaf", self: 1..}
