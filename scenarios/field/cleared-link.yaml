about: >
  A cleared link looks like the end of the stack. The sample is marked as cut, so that the inner
  function does not pass for a root.
functions:
  main: [{call: inner}]
  inner: [{call: leaf}]
  leaf: [{corrupt: saved-fp, with: zero, do: [{work: 2ms}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);inner;leaf", self: 2}
  - {stack: inner, absent: true}
