about: The time that compiling takes goes to the caller, in the compiler's state.
vm: {prices: {compile: 2ms}}
functions:
  main: [{call: f}, {call: f}]
  f: [{work: 3ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: (program), self: 2} # compiling main
  - {stack: main, self: 2} # compiling f, once
  - {stack: "main;f", self: 6}
  - {state: compiler, count: 4}
