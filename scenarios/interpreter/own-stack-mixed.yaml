about: >
  Records and machine frames alternate on one stack. A frame that shared its caller's machine frame
  gets its own by on-stack replacement, and an exception leaves frames of every kind.
vm: {interpreter: own-stack}
functions:
  main: [{try: [{call: loop}]}, {work: 1ms}, {call: last}]
  loop: [{work: 2ms}, {optimize: loop, osr: true}, {native: each, do: [{call: visit}]}]
  visit: [{call: check}]
  check: [{work: 4ms}, {throw: done}]
  last: [{call: finish, tail: true}]
  finish: [{work: 8ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 1}
  - {stack: "main;loop", self: 2}
  - {stack: "main;loop;each;visit;check", self: 4}
  - {stack: "main;finish", self: 8}
