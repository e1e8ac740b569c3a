about: >
  The native walker meets each native twice, as a C frame and in its exit frame, and shows it once. One
  that calls itself, directly or through managed code, is shown for each call. A tick lands on every
  step, and then in warm code.
vm: {prices: {step: 1ms}}
profiler: {walker: native, lines: caller}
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
