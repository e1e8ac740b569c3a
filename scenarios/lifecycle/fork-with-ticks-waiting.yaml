about: >
  At the fork, ticks wait in each ring, the log is on, and the thread that forks stands between two
  others. The child has none of that. It logs and profiles afresh, on its own CPU clock.
sampler: {clock: cpu}
profiler: {ring: 2}
functions:
  before: [{work: 2ms}]
  in_child: [{work: 3ms}]
isolates:
  gone: [{work: 1ms}]
  app:
    body: [{start: parent}, {log: on}, {drain: pause}, {work: 1ms}, {idle: 2ms}]
    threads:
      forks:
        - call: before
        - fork:
            - {drain: resume}
            - {work: 1ms}
            - {log: on}
            - {work: 1ms}
            - {log: off}
            - {start: child}
            - {call: in_child}
      last: [{work: 1ms}, {idle: 2ms}]
  stays: [{idle: 3ms}]
expect:
  - {profile: parent, stack: before, self: 2}
  - {profile: parent, stack: (program), self: 2}
  - {profile: child, stack: in_child, self: 3}
  - {counter: logged, count: 5}
  - {counter: lost_ring_full, count: 0}
