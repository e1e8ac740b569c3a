about: >
  An isolate ends with its profile running, its timer armed and a signal on its way, while another
  keeps the handler installed. No tick touches what the first has freed.
sampler: {clock: cpu, latency: 500us}
functions:
  brief: [{work: 2.2ms}]
  lasting: [{work: 3.7ms}]
isolates:
  leaves: [{call: brief}]
  stays: [{call: lasting}]
expect:
  - {profile: leaves, stack: brief, self: 1}
  - {profile: stays, stack: lasting, self: 3}
hunt: {runs: 200}
