about: The core keeps what it is told of a native, so it needs no memory to name that again.
vm: {natives: unannounced}
functions:
  main: [{native: read, do: [{work: 2ms}]}]
isolates:
  app: [{call: main}, {memory: off}, {call: main}, {memory: on}]
expect:
  - {stack: "main;read", self: 4}
  - {stack: (lost), self: 0}
