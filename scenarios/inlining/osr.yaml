about: A running frame is replaced, with a signal at both steps. Its later calls are inlined.
functions:
  loop:
    - work: 1ms
    - signal: osr
    - {optimize: loop, inline: [step], osr: true}
    - {repeat: 4, do: [{call: step}]}
  step: [{work: 1ms}]
isolates:
  app: [{call: loop}]
expect:
  - {stack: loop, nodes: 1, self: 3}
  - {stack: "loop;step", self: 4}
  - {counter: code_created, count: 4} # two stubs, loop twice, and never step
