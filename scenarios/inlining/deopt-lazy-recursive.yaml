about: A native invalidates code that three frames run. Each is rebuilt when it is returned to.
functions:
  f:
    - {native: set_breakpoint, do: [{deopt: debugger}, {work: 2ms}]}
    - work: 1ms
isolates:
  app: [{optimize: f}, {call: f, depth: 3}]
expect:
  - {stack: "f;f;f;set_breakpoint", self: 2}
  - {stack: "f;f;f", self: 1, deopts: 1, reason: debugger, frames: "2"} # at the native
  - {stack: "f;f", deopts: 1, reason: debugger}
  - {stack: f, deopts: 1, reason: debugger}
  - {counter: deopts, count: 3}
