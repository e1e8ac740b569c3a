about: >
  Four threads use 160 ms of CPU time in 40 ms, and the kernel looks at timers every 4 ms. One timer
  for the process could deliver only 10 of the 16 ticks. A timer for each thread delivers them all.
sampler: {clock: cpu, interval: 10ms, granularity: 4ms}
functions:
  spin: [{work: 40ms}]
isolates:
  app:
    body: &busy [{call: spin}]
    threads: {second: *busy, third: *busy, fourth: *busy}
expect:
  - {stack: spin, self: 16}
  - {counter: os_merged, count: 0}
