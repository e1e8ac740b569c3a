about: >
  As in natives-in-natives, with a tick on every step, but the core looks the natives up. So the stubs
  between them are on its stacks, and must not show.
vm: {natives: unannounced, code: packed, prices: {step: 1ms}}
profiler: {walker: native}
functions:
  main:
    - native: each
      do:
        - {native: each, do: [{native: each, do: [{work: 2ms}]}, {call: Helper}]}
        - call: callback
        - {native: quick, exit: fast, do: [{work: 2ms}]}
        - {native: bare, exit: none, do: [{work: 2ms}]}
  callback: [{native: each, do: [{call: leaf}, {call: stub}, {call: Helper}]}]
  Helper: {kind: internal, body: [{work: 2ms}]}
  leaf: [{work: 2ms}]
  stub: {kind: stub, body: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;each;each;each", self: 2..}
  - {stack: "main;each;each;each;each", absent: true}
  - {stack: "main;each;each;Helper", self: 2..}
  - {stack: "main;each;callback;each;leaf", self: 2..}
  - {stack: "main;each;callback;each;stub", self: 2..}
  - {stack: "main;each;callback;each;each", absent: true}
