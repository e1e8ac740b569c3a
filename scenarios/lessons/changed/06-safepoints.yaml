about: >
  A signal that lands anywhere finds the function that takes the time.
sampler: {delivery: anywhere}
functions:
  main: [{repeat: 4, do: [{call: crunch}, {call: note}]}]
  crunch: [{work: 3ms}]
  note: []
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;crunch", self: 12}
  - {stack: "main;note", absent: true}
