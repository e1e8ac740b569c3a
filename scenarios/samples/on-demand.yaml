about: A sample on demand goes to every running profile, adds no hit and does not move the next tick.
functions:
  f: [{work: 500us}, {sample: now}, {work: 500us}]
isolates:
  app: [{start: a}, {call: f}, {start: b}, {call: f}]
expect:
  - {profile: a, stack: f, requests: 2, self: 2}
  - {profile: b, stack: f, requests: 1, self: 1}
  - {counter: requests, count: 2}
