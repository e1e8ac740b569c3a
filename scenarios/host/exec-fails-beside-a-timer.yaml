about: An exec deletes a CPU timer's signal by itself, so the core discards nothing, and one that fails costs no tick.
sampler: {clock: cpu, latency: 400us}
isolates:
  app: [{work: 1200us}, {exec: fails}, {work: 1300us}]
expect:
  - {stack: (program), self: 2}
  - {counter: os_discarded, count: 0}
