about: Functions may share a name. With one place too they are one function, which can then recurse through another.
functions:
  even: [{work: 1ms}, {call: odd}]
  odd: [{work: 2ms}, {call: even again}]
  even again: {name: even, body: [{work: 3ms}]}
  read: {name: run, script: reader.js, line: 4, body: [{work: 4ms}]}
  write: {name: run, script: writer.js, line: 9, body: [{work: 5ms}]}
isolates:
  app: [{call: even}, {call: read}, {call: write}]
expect:
  - {stack: "even;odd;even", self: 3}
  - {stack: run, self: 9}
