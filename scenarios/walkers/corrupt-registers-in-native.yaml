about: >
  An exit frame is enough to walk from, so a bad fp in a native does no harm. With a bad sp nothing says
  which part of the stack is live, and only the pc is kept. That holds in a coroutine too.
functions:
  main: [{call: f}, {resume: f}]
  f:
    - native: read
      do:
        - {corrupt: fp, with: junk, do: [{work: 1ms}]}
        - {corrupt: sp, with: junk, do: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;f;read", self: 2}
  - {stack: "(truncated);read", self: 4}
  - {counter: bad_registers, count: 4}
