about: An idle inside another, under a function or not, leaves the outer notice standing.
functions:
  onTimer: [{native: read, do: [{idle: 1ms}]}]
isolates:
  app:
    - {idle: 5ms, do: [{call: onTimer}]}
    - {idle: 8ms, do: [{idle: 2ms}]}
    - work: 3ms
expect:
  - {stack: "onTimer;read", self: 1}
  - {stack: (idle), self: 15}
  - {stack: (program), self: 3}
