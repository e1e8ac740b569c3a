about: A deopt is recorded in every profile that runs, and in none that starts later.
functions:
  f: [{deopt: overflow}, {work: 2ms}]
isolates:
  app: [{optimize: f}, {start: a}, {start: b}, {call: f}, {start: c}, {call: f}]
expect:
  - {profile: a, stack: f, self: 4, deopts: 1, reason: overflow}
  - {profile: b, stack: f, self: 4, deopts: 1, reason: overflow}
  - {profile: c, stack: f, self: 2, deopts: 0, reason: overflow}
  - {counter: deopts, count: 1}
