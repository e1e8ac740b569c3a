about: The native walker stops at a caller that kept junk in fp.
profiler: {walker: native}
functions:
  main: [{native: eval, frame_pointer: junk, do: [{call: Parser}]}]
  Parser: {kind: internal, body: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);eval;Parser", self: 2}
  - {counter: cut_frame, count: 2}
