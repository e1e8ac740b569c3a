about: A profile that starts in a frame replaced earlier knows its inlining and its deopt points.
functions:
  loop:
    - {optimize: loop, inline: [step], osr: true}
    - start: p
    - {repeat: 3, do: [{call: step}]}
  step: [{work: 1ms}, {deopt: out of bounds}]
isolates:
  app: [{call: loop}]
expect:
  - {stack: "loop;step", self: 3}
  - {stack: loop, deopts: 1, reason: out of bounds}
