about: >
  One thread moves a function that another runs, and then new code takes the old place. A hunt can
  begin the other's handler between the event and the patching. The old copy must then last, since
  that handler was given a pc in it.
sampler: {interval: 1ms}
functions:
  shared: [{work: 1500us}]
  successor: []
  mover: [{work: 1ms}, {move: shared, others: patched}, {call: successor}]
isolates:
  app:
    body: [{call: mover}]
    threads:
      other: [{call: shared}]
expect:
  - {stack: shared, self: 1}
  - {stack: successor, absent: true}
  - {counter: code_moved, count: 1}
hunt: {runs: 2000}
