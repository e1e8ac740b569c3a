about: >
  Nothing drains a ring of two slots while `hidden` runs, so four of its six ticks are lost. The first
  profile says so, and the next one does not inherit them.
profiler: {ring: 2}
functions:
  hidden: [{work: 6ms}]
  seen: [{work: 2ms}]
isolates:
  app:
    - {start: first}
    - {drain: pause}
    - {call: hidden}
    - {drain: resume}
    - {stop: first}
    - {start: second}
    - {call: seen}
expect:
  - {profile: first, stack: hidden, self: 2}
  - {profile: first, stack: (lost), self: 4}
  - {profile: second, stack: seen, self: 2}
  - {profile: second, stack: (lost), self: 0}
hunt: {runs: 100}
