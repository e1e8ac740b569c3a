about: With one name to a code object, an inlined function's time goes to its caller.
profiler: naive
functions:
  outer: [{work: 1ms}, {call: inner}]
  inner: [{work: 3ms}]
isolates:
  app: [{optimize: outer, inline: [inner]}, {call: outer}]
expect:
  - {check: wrong-sample}
  - {stack: outer, self: 4}
  - {verdict: wrong, count: 3}
  - {verdict: exact, count: 1}
