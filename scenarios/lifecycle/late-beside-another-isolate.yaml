about: >
  The signal of 2 ms arrives after its isolate has stopped. Another isolate keeps the handler
  installed, so it runs, counts the signal as late and gives it to no profile.
sampler: {latency: 500us}
functions:
  brief: [{work: 2.2ms}]
  steady: [{work: 4.7ms}]
isolates:
  first: [{start: short}, {call: brief}, {stop: short}, {call: brief}]
  second: [{start: long}, {call: steady}]
expect:
  - {profile: short, stack: brief, self: 1}
  - {profile: long, stack: steady, self: 4}
  - {profile: long, stack: brief, absent: true}
  - {counter: lost_late, count: 1}
  - {verdict: declined, count: 1}
