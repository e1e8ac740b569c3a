about: The parent's log is gone in the child, so the ticks of the child's own profile are not logged.
isolates:
  app: [{log: on}, {fork: [{start: own}, {work: 2ms}]}, {work: 1ms}]
expect:
  - {profile: own, stack: (program), self: 2}
  - {counter: logged, count: 1}
