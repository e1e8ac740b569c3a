about: >
  What the gallery is run and hunted on: loops, a native that calls back, a collection, a thread
  that comes and goes, and a profile that stops and starts again.
functions:
  main:
    - {repeat: 2, do: [{work: 1ms}, {call: parse}]}
  parse:
    - work: 500us
    - {native: read, do: [{work: 1ms}, {call: emit}]}
  emit: [{work: 500us}]
isolates:
  app:
    body: [{start: first}, {call: main}, {gc: 1ms}, {stop: first}, {start: second}, {call: parse}]
    threads:
      worker: {after: 1500us, body: [{call: parse}, {idle: 1ms}]}
