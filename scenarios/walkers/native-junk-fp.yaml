about: >
  The native walker follows C frames, so junk in fp cuts its walk even under an exit frame. What lay
  between the junk and that frame cannot be known.
profiler: {walker: native}
functions:
  main: [{native: eval, frame_pointer: junk, do: [{work: 1ms}, {call: Parser}]}]
  Parser: {kind: internal, body: [{work: 2ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);eval", self: 1}
  - {stack: "(truncated);eval;Parser", self: 2}
  - {verdict: partial, count: 3}
