about: >
  The list packs each sample into as few bytes as its numbers need. Here they need many: a day passes
  between samples, each has another tag than the last, and node ids run through 64, which takes a
  second byte. The list grows twice.
sampler: {interval: 86400s}
functions:
  f: [{work: 86400s}]
  flips: [{repeat: 400, do: [{tag: odd, do: [{work: 86400s}]}, {work: 86400s}]}]
isolates:
  app:
    - {call: f, depth: 62}
    - {call: f, depth: 63}
    - {call: f, depth: 64}
    - {call: flips}
expect:
  - {samples: 803}
  - {tag: odd, count: 400}
