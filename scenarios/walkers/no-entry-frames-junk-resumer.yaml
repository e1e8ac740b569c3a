about: >
  A native with junk in its frame pointer resumes a coroutine, and there is no exit frame to start from. A tick
  during the switch must stop at that native, and not follow the junk past its caller.
vm: {entry_frames: private}
functions:
  main: [{call: caller}]
  caller: [{native: sort, frame_pointer: junk, do: [{signal: switch}, {resume: task}]}]
  task: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;sort", absent: true}
  - {stack: "(truncated);sort", self: 1..}
