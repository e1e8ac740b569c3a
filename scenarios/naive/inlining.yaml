about: With one name to a code object, an inlined function's time goes to its caller.
profiler: naive
functions:
  outer: [{work: 1ms}, {call: inner}]
  inner: [{work: 3ms}]
isolates:
  app: [{optimize: outer, inline: [inner]}, {call: outer}]
expect:
  - {stack: outer, self: 4}
  # It does not claim to see inlined functions, so it is right to leave them out.
  - {verdict: exact, count: 4}
  # A sweep or a hunt also meets its bugs in prologues and in stopping.
  - {check: wrong-sample, count: 0..}
  - {check: default-action, count: 0..}
