about: A tick lands on every step of nested natives, whose names are looked up, with walks that begin at exit frames.
vm: {natives: unannounced, prices: {step: 1ms}}
functions:
  main:
    - {native: each, do: [{call: Helper}, {native: each, do: [{call: callback}]}]}
    - {native: quick, exit: fast, do: [{work: 1ms}]}
  callback: [{call: stub}, {native: poll, do: [{call: leaf}, {call: leaf}]}]
  Helper: {kind: internal, body: [{work: 1ms}]}
  leaf: [{work: 1ms}]
  stub: {kind: stub, body: [{work: 1ms}]}
isolates:
  app: [{log: on}, {call: main}]
expect:
  - {stack: "main;each;each;callback;stub", self: 1..}
  - {stack: "main;each;each;callback;poll;leaf", self: 2..}
  - {stack: "main;quick", self: 1..}
  - {verdict: wrong, count: 0}
