about: >
  A callee invalidates its optimised caller, whose return address is patched in steps. A tick
  before, between or after them still finds the caller and what is inlined in it.
sampler: {clock: cpu}
functions:
  outer: [{call: inlined}, {work: 1ms}]
  inlined: [{native: load, do: [{work: 1ms}, {deopt: dependency, of: outer}, {work: 1ms}]}]
isolates:
  app: [{optimize: outer, inline: [inlined]}, {call: outer}]
expect:
  - {stack: "outer;inlined;load", self: 2}
  - {stack: outer, self: 1}
  - {counter: deopts, count: 1}
hunt: {runs: 200}
