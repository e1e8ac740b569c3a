about: >
  Frames point into a heap that a helper thread writes. Under ThreadSanitizer, a walker that
  followed them would be reported here.
vm: {helper: true}
functions:
  main: [{work: 1ms}, {native: read, do: [{work: 2ms}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 1}
  - {stack: "main;read", self: 2}
