about: >
  A slower profile counts ticks from where sampling last began. So the second takes the ticks at 2 and
  4 ms of its own, whatever the first has left over.
functions:
  odd: [{work: 1ms}]
  even: [{work: 1ms}]
isolates:
  app:
    - {start: first}
    - {work: 3ms}
    - {stop: first}
    - {start: second, interval: 2ms}
    - {repeat: 2, do: [{call: odd}, {call: even}]}
expect:
  - {profile: second, stack: even, self: 2}
  - {profile: second, stack: odd, absent: true}
