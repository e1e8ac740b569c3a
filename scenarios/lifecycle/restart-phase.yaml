about: A restart at 1.5 ms sets a new phase, so the next tick is at 2.5 ms and not at 2 ms.
functions:
  first: [{work: 1.5ms}]
  old_phase: [{work: 700us}]
  new_phase: [{work: 300us}]
isolates:
  app:
    - start: p
    - call: first
    - stop: p
    - start: p
    - call: old_phase
    - call: new_phase
expect:
  - {stack: first, self: 1}
  - {stack: old_phase, absent: true}
  - {stack: new_phase, self: 1}
