about: Code that is compiled and moved before a profile, or between two, has its name in them.
functions:
  f: [{work: 2ms}]
  g: [{work: 3ms}]
isolates:
  app:
    - compile: f
    - move: f
    - start: first
    - call: f
    - stop: first
    - free: f
    - compile: g
    - start: second
    - call: g
expect:
  - {profile: first, stack: f, self: 2}
  - {profile: second, stack: g, self: 3}
  - {profile: second, stack: f, absent: true}
