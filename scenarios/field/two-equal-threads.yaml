about: >
  The kernel gives every signal for the process to its oldest busy thread. Each thread has a timer
  of its own, so two that work alike get the same share.
sampler: {clock: cpu, target: first}
functions:
  left: [{work: 10ms}]
  right: [{work: 10ms}]
isolates:
  app:
    body: [{call: left}]
    threads:
      second: [{call: right}]
expect:
  - {stack: left, self: 10}
  - {stack: right, self: 10}
