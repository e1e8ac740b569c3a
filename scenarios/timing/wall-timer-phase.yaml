about: A kernel timer's first tick comes one interval after the start, and a thread that comes later keeps that phase.
profiler: {timer: true}
functions:
  hit: [{work: 200us}]
isolates:
  app:
    body: [{work: 300us}, {start: p}, {work: 900us}, {call: hit}, {work: 1200us}, {stop: p}]
    threads:
      late: {after: 1900us, body: [{work: 300us}, {call: hit}, {work: 100us}]}
expect:
  - {stack: hit, self: 2} # the first thread's at 1.3 ms, and the late one's at 2.3 ms
  - {stack: (program), self: 1} # the first thread's at 2.3 ms
