about: >
  One isolate stops the only profile at the instant at which another starts one. Whichever comes
  first, the second keeps the handler and gets all of its ticks.
functions:
  early: [{work: 2.5ms}]
  late: [{work: 3.5ms}]
isolates:
  first: [{start: before}, {call: early}, {stop: before}]
  second: [{call: early}, {start: after}, {call: late}, {stop: after}]
expect:
  - {profile: before, stack: early, self: 2}
  - {profile: after, stack: late, self: 3}
