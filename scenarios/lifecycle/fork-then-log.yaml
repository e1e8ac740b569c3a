about: >
  The parent logs, is profiled, and has a handler of its own. Its child starts with neither client, so a
  signal there is no tick. It then has each in turn.
vm: {handler: plain}
isolates:
  app:
    - {start: parent}
    - {log: on}
    - {work: 1ms}
    - fork: [{signal: now}, {log: on}, {work: 2ms}, {log: off}, {start: child}, {work: 4ms}]
    - {work: 1ms}
expect:
  - {profile: parent, stack: (program), self: 2}
  - {profile: child, stack: (program), self: 4}
  - {counter: logged, count: 4}
  - {counter: sent_by_sampler, count: 2}
