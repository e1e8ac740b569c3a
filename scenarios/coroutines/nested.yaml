about: >
  Coroutines nest, each with records of its own, and a yield suspends only the innermost. Resuming one
  that is running does nothing, and so does a yield outside any.
vm: {interpreter: own-stack, frames: sp}
functions:
  main: [{yield: now}, {resume: outer}, {work: 1ms}]
  outer: [{native: next, do: [{resume: inner}]}, {work: 2ms}, {yield: now}, {work: 100ms}]
  inner: [{resume: outer}, {work: 4ms}, {yield: now}, {work: 100ms}]
isolates:
  app: [{call: main}, {resume: inner}]
expect:
  - {stack: main, self: 1}
  - {stack: "main;outer", self: 2}
  - {stack: "main;outer;next;inner", self: 4}
  - {stack: inner, self: 100}
  - {stack: "inner;outer", absent: true}
