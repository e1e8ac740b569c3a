about: >
  One thread is sampled inside malloc, while another holds the loader's lock and waits for malloc's.
  The core's handler needs neither, so both go on and each gets a hit for every ms on the CPU.
sampler: {clock: cpu}
functions:
  main:
    - work: 500us
    - {native: malloc, do: [{work: 2500us, holds: malloc}]}
  load:
    - {native: dlopen, do: [{work: 750us}, {work: 1250us, holds: both}]}
isolates:
  app:
    body: [{call: main}]
    threads:
      loader: [{call: load}]
expect:
  - {stack: "main;malloc", self: 3}
  - {stack: "load;dlopen", self: 2}
hunt: {runs: 100}
