about: An idle notice given with a function on the stack is ignored, and the native gets the time.
functions:
  main:
    - {native: wait, do: [{idle: 4ms}]}
isolates:
  app: [{call: main}, {work: 1ms}]
expect:
  - {stack: "main;wait", self: 4}
  - {stack: (idle), absent: true}
  - {stack: (program), self: 1}
  - {counter: idle_ignored, count: 1}
