about: A start that finds no memory fails and leaves nothing behind, and the next one works.
isolates:
  app:
    - memory: off
    - start: p
    - memory: on
    - work: 2ms
    - start: p
    - work: 3ms
expect:
  - {stack: (program), self: 3}
  - {counter: signals, count: 3}
  - {counter: starts_refused, count: 0}
