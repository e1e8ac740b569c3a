about: Stopping a title that is not running does nothing, before, during or after another profile.
isolates:
  app:
    - stop: p
    - start: p
    - work: 2ms
    - stop: other
    - work: 3ms
    - stop: p
    - stop: p
expect:
  - {stack: (program), self: 5}
  - {counter: signals, count: 5}
