about: >
  With no handler to pass them to, the core takes a signal from raise or kill for a tick, and drops the
  rest. The first stop leaves the signal ignored, and the second start must not take that for a handler.
functions:
  raised: [{signal: program, by: raise}]
  killed: [{repeat: 2, do: [{signal: program, by: kill}]}]
  dropped: [{signal: program, by: setitimer}, {signal: program, by: timer}, {signal: program, by: sigqueue}]
  main: [{start: p}, {call: raised}, {call: killed}, {call: dropped}, {stop: p}]
isolates:
  app: [{repeat: 2, do: [{call: main}]}]
expect:
  - {stack: "main;raised", self: 2}
  - {stack: "main;killed", self: 4}
  - {stack: "main;dropped", absent: true}
  - {counter: passed_on, count: 6}
hunt: {runs: 100}
