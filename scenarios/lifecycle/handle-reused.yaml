about: >
  A thread of another isolate gets the handle of one that has just ended, while a third, which
  collides with it, stays. No tick goes to the old thread's isolate.
functions:
  old: [{work: 2ms}]
  stays: [{work: 7ms}]
  new: [{work: 4ms}]
isolates:
  one:
    body: []
    threads:
      first: {handle: 5792, body: [{call: old}]}
      neighbour: {handle: 11584, body: [{call: stays}]}
  two:
    body: []
    threads:
      second: {handle: 5792, after: 1ms, body: [{call: new}]} # waits until 2 ms
expect:
  - {profile: one, stack: old, self: 2}
  - {profile: one, stack: stays, self: 7}
  - {profile: two, stack: new, self: 4}
  - {counter: lost_stray, count: 0}
hunt: {runs: 100}
