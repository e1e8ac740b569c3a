about: >
  A coroutine takes its open blocks with it. Its tag holds only while it runs, and its try catches a
  throw under a deeper resumer.
functions:
  first: [{tag: red, do: [{resume: task}, {work: 1ms}]}]
  second: [{tag: blue, do: [{resume: task}]}]
  task:
    - try: [{tag: green, do: [{yield: now}, {work: 2ms}, {call: fail}]}]
    - work: 4ms
  fail: [{throw: error}]
isolates:
  app: [{call: first}, {call: second, depth: 2}]
expect:
  - {tag: red, count: 1}
  - {tag: green, count: 2}
  - {tag: blue, count: 4}
  - {stack: "second;second;task", self: 6}
