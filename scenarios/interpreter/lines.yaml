about: >
  The pc is in the dispatch loop whichever function runs, so the function and its line come from two
  slots of each frame.
vm: {interpreter: machine-stack}
profiler: {lines: caller}
functions:
  main: [{work: 1ms, line: 10}, {call: parse, line: 11}, {call: parse, depth: 3, line: 12}]
  parse: [{work: 2ms, line: 20}, {work: 4ms, line: 21}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, line: 10, self: 1}
  - {stack: "main;parse", call_line: 11, line: 20, self: 2}
  - {stack: "main;parse", call_line: 11, line: 21, self: 4}
  - {stack: "main;parse;parse;parse", self: 6}
  - {counter: code_created, count: 5} # two stubs, the loop, and two bytecodes
