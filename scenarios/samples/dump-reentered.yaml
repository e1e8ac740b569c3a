about: A dump from inside a dump is refused, and the next one works. None needs a running profile.
functions:
  main: [{dump: managed, reenter: true}, {dump: managed}, {start: p}, {dump: native, reenter: true}]
isolates:
  app: [{call: main}]
expect:
  - {counter: dumps, count: 3}
  - {counter: dumps_refused, count: 2}
