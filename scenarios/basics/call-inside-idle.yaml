about: A function that runs while the idle notice stands gets its own time, and then idling goes on.
functions:
  on_timer: [{work: 2ms}]
isolates:
  app:
    - {idle: 3ms, do: [{call: on_timer}]}
expect:
  - {stack: on_timer, self: 2}
  - {stack: (idle), self: 3}
  - {stack: (program), self: 0}
