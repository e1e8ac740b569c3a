about: >
  square runs for 5 ms of the 6. Why does it get only 2 samples?
profiler: naive
functions:
  sum: [{work: 1ms}, {call: square}]
  square: [{work: 3ms}, {deopt: not a small integer}, {work: 2ms}]
isolates:
  app: [{optimize: sum, inline: [square]}, {call: sum}]
expect:
  # square has no frame until the deopt at 4 ms, so its first three ticks go to sum.
  - {stack: sum, self: 4}
  - {stack: "sum;square", self: 2}
  # This profiler does not claim to see inlined functions, so no sample is wrong.
  - {verdict: exact, count: 6}
  # A sweep or a hunt also meets its bugs in prologues and in stopping.
  - {check: wrong-sample, count: 0..}
  - {check: default-action, count: 0..}
