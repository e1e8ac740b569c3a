about: While an exception sets the state, fp, sp and pc one by one, only the pc is believed.
functions:
  main: [{try: [{call: a}]}]
  a: [{call: b}]
  b: [{signal: unwind}, {throw: error}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);b", self: 3}
  - {stack: "(truncated);main", self: 1}
  - {stack: main, self: 1} # the state is back
  - {state: unwinding, count: 4}
