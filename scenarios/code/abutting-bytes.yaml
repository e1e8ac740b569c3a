about: >
  Three stubs of one byte each stand side by side, so each pc is both the first and the last byte of
  its code. check never returns, so its return address is the first byte of fail.
vm: {code: packed}
functions:
  a: {kind: stub}
  b: {kind: stub}
  c: {kind: stub}
  main:
    - {compile: a}
    - {compile: b}
    - {compile: c}
    - {repeat: 1, do: [{signal: stub}, {call: c}]}
    - {repeat: 2, do: [{signal: stub}, {call: b}]}
    - {repeat: 4, do: [{signal: stub}, {call: a}]}
    - try: [{call: check}]
  check: [{call: fail}]
  fail: [{work: 3ms}, {throw: error}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;c", self: 1}
  - {stack: "main;b", self: 2}
  - {stack: "main;a", self: 4}
  - {stack: "main;check;fail", self: 3}
  - {counter: code_evicted, count: 0}
  - {verdict: exact, count: 10}
