about: A placed signal is a tick like any other, though no time passes and no sender is behind it.
functions:
  main:
    - signal: now
    - {native: poll, do: [{signal: now}, {signal: now}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 1}
  - {stack: "main;poll", self: 2}
  - {counter: signals, count: 3}
  - {counter: sent_by_processor, count: 0}
