about: >
  One thread takes the profile at the very instants at which another is sampled, and once with no
  memory, which leaves it as it was. The parts hold every tick of both threads once.
functions:
  main:
    - {repeat: 2, do: [{work: 1ms}, {take: app}]}
    - {repeat: 1, do: [{memory: off}, {take: app}, {memory: on}, {work: 1ms}]}
  other: [{work: 3ms}]
isolates:
  app:
    body: [{call: main}]
    threads:
      second: [{call: other}]
expect:
  - {stack: main, self: 3}
  - {stack: other, self: 3}
hunt: {runs: 100}
