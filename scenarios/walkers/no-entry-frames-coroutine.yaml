about: Without entry frames, nothing tells where a coroutine's stack begins, so its stacks count as cut.
vm: {entry_frames: private}
functions:
  main: [{resume: lines}, {work: 1ms}]
  lines: [{work: 2ms}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);lines", self: 2}
  - {stack: "main", self: 1}
