about: >
  A thread has no memory to attach, so every call that the VM makes for it comes with a null handle. It is
  not sampled, and does no harm.
functions:
  main: [{resume: task}, {native: poll, do: [{idle: 1ms, announced: true}]}, {resume: task}]
  task: [{work: 1ms}, {yield: now}]
isolates:
  app:
    body: [{memory: off}, {work: 500us}, {memory: on}, {work: 3ms}]
    threads:
      refused: {after: 100us, body: [{work: 500us}, {call: main}]}
expect:
  - {stack: (program), self: 3}
  - {stack: main, absent: true}
