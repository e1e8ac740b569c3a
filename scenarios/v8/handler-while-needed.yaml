about: >
  The handler stays while any profile needs it, goes with the last, and is installed again for the
  next. A signal is sent in each of the three periods.
functions:
  one_left: [{signal: now}]
  none_left: [{signal: now}]
  restarted: [{signal: now}]
isolates:
  app:
    - start: p
    - start: other
    - stop: other
    - call: one_left
    - stop: p
    - call: none_left
    - start: p
    - call: restarted
expect:
  - {profile: p, stack: one_left, self: 1}
  - {profile: p, stack: restarted, self: 1}
  - {counter: signals, count: 2}
  - {counter: os_discarded, count: 1}
