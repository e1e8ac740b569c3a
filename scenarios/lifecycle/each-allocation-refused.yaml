about: >
  The core needs memory for a thread, a start, inlined code, a copy, a reason, a native's name, and a
  node's lines, tags and deopts. A hunt refuses it each in turn.
vm: {natives: unannounced}
functions:
  main:
    - {start: p}
    - {optimize: f, inline: [g]}
    - {move: f}
    - {call: f}
    - {bailout: eval, of: f}
  f: [{tag: t, do: [{work: 1ms}]}, {call: g}]
  g: {bailout: with, body: [{native: read, do: [{work: 1ms}]}, {deopt: map, of: f}]}
isolates:
  app: {body: [{log: on}, {call: main}], threads: {other: [{idle: 1ms}]}}
expect:
  - {stack: "main;f", self: 1, bailout: eval}
  - {stack: "main;f;g;read", self: 1}
  - {tag: t, count: 1}
hunt: {runs: 400}
