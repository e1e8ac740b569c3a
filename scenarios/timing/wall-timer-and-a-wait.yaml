about: >
  A timer does not know of an announced wait, in which its signal is blocked. The three ticks there arrive as one
  when it ends, and the profile shows the other two as lost. A child that is forked gets a timer of its own.
profiler: {timer: true}
isolates:
  app:
    - start: p
    - work: 1500us
    - {idle: 3ms, announced: true}
    - fork: [{start: own}, {work: 2ms}]
expect:
  - {profile: p, stack: (program), self: 1}
  - {profile: p, stack: (idle), self: 1}
  - {profile: p, stack: (lost), self: 2}
  - {profile: own, stack: (program), self: 2}
