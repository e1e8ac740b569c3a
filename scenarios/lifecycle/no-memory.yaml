about: >
  Three ticks wait until the drain at 4 ms, which finds no memory for their node. They are lost
  and counted, and the profile goes on once memory is back.
functions:
  main: [{work: 3ms}]
isolates:
  app:
    - drain: pause
    - call: main
    - drain: resume
    - memory: off
    - work: 1ms
    - memory: on
    - work: 1ms
expect:
  - {stack: main, self: 0}
  - {stack: (program), self: 2}
  - {counter: lost_no_memory, count: 3}
  - {verdict: declined, count: 3}
