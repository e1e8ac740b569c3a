about: >
  The stack is cut inside the optimised frame, before its own function. The deopt is still put on that
  function, which hangs under (truncated).
profiler: {max_depth: 1}
functions:
  outer: [{call: inner}]
  inner: [{deopt: wrong map}]
isolates:
  app: [{optimize: outer, inline: [inner]}, {call: outer}]
expect:
  - {stack: "(truncated);outer", deopts: 1, reason: wrong map}
  - {stack: "(truncated);inner", absent: true}
