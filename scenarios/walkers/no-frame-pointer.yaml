about: >
  With data in fp, only the frame rules find a caller: in a function, a frameless stub, a fast native,
  and the VM's own C code.
vm: {frames: sp, natives: unannounced}
profiler: {walker: native}
functions:
  main: [{call: copy}, {native: clock, exit: fast, do: [{work: 2ms}]}, {call: sort}]
  copy: {kind: stub, body: [{work: 1ms}]}
  sort: [{native: compare, do: [{call: lookup}, {call: key}]}]
  lookup: {kind: internal, body: [{work: 4ms}]}
  key: [{work: 8ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;copy", self: 1}
  - {stack: "main;clock", self: 2}
  - {stack: "main;sort;compare;lookup", self: 4}
  - {stack: "main;sort;compare;key", self: 8}
