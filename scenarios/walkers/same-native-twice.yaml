about: >
  Without the native walker no C frame is seen, so a native that stands twice in a row was called twice.
  A tick lands on every step.
vm: {prices: {step: 1ms}}
functions:
  main:
    - native: each
      do:
        - {native: each, do: [{work: 2ms}, {call: callback}]}
        - {native: each, exit: fast, do: [{work: 2ms}]}
        - {native: each, exit: none, do: [{work: 2ms}]}
  callback: [{native: each, do: [{call: stub}]}]
  stub: {kind: stub, body: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;each;each", self: 4..}
  - {stack: "main;each;each;callback;each;stub", self: 2..}
  - {stack: "main;each;each;each", absent: true}
