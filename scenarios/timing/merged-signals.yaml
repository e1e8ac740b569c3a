about: >
  Each signal takes 1.5 ms to arrive, so those of 2, 4 and 6 ms merge with the one before. The
  handler runs at 2.5, 4.5 and 6.5 ms, and the core counts the three that had no answer.
sampler: {latency: 1.5ms}
functions:
  main: [{work: 6.8ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: main, self: 3}
  - {counter: sent_by_processor, count: 6}
  - {counter: os_merged, count: 3}
  - {counter: lost_unanswered, count: 3}
