about: >
  All the time is in copy. Why can the profile not say who called it?
profiler: naive
vm: {frames: sp}
functions:
  main: [{call: load}, {call: save}]
  load: [{call: copy}]
  save: [{call: copy}, {call: copy}]
  copy: {body: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  # fp holds data, so each walk ends at the pc.
  - {stack: copy, self: 6}
  - {stack: main, absent: true}
  - {verdict: wrong, count: 6}
  - {check: wrong-sample}
  # A hunt also meets this profiler's bug in stopping.
  - {check: default-action, count: 0..}
