about: A deopt leaves its reason and position on the node, and no hit. The second call is not optimised.
functions:
  f: {script: a.js, line: 10, body: [{work: 1ms}, {deopt: not a Smi}, {work: 2ms}]}
isolates:
  app: [{optimize: f}, {call: f}, {call: f}]
expect:
  - {stack: f, nodes: 1, self: 6}
  - {stack: f, deopts: 1, reason: not a Smi, frames: "a.js:12"}
  - {counter: deopts, count: 1}
  - {counter: code_freed, count: 1}
