about: Starting a title that runs is refused. It keeps its hits and its phase, and one stop ends it.
isolates:
  app:
    - start: p
    - work: 1.5ms
    - start: p
    - work: 1.5ms
    - stop: p
    - work: 5ms
expect:
  - {stack: (program), self: 3}
  - {counter: starts_refused, count: 1}
  - {counter: signals, count: 3}
