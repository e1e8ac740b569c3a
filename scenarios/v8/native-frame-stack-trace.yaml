about: >
  V8's NativeFrameStackTrace asks that 30% of ticks in C code with no exit frame keep their
  JavaScript stack. Here all do.
functions:
  start: [{call: parse}]
  parse: [{native: strtod, exit: none, do: [{work: 10ms}]}]
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;parse;strtod", self: 10}
  - {counter: walk_managed, count: 10}
