about: >
  The code of `spawn` is announced after the last tick, so its event is still queued at the fork. The
  child knows that code without counting it again, and its timer finds it under its new id.
sampler: {clock: cpu}
functions:
  main: [{work: 1500us}, {call: spawn}]
  spawn: [{fork: [{start: child}, {work: 2ms}]}]
isolates:
  app: [{start: parent}, {call: main}]
expect:
  - {profile: parent, stack: main, total: 1}
  - {profile: child, stack: "main;spawn", self: 2}
  - {counter: code_created, count: 4} # two stubs and two functions, all the parent's
