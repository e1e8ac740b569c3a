about: >
  A second isolate starts while the program's handler stands in the core's place. The core has installed its own
  once, and does not take the signal back.
isolates:
  app: [{work: 500us}, {displace: 4ms}, {work: 1ms}]
  other: {after: 1200us, body: [{work: 2500us}]}
expect:
  - {counter: displaced, count: 6} # at 1, 2, 3 and 4 ms, and at 2.2 and 3.2 ms
  - {profile: app, stack: (program), self: 1}
