about: Hits are counted by the VM's state. A callback from a native is managed again.
functions:
  main: [{work: 2ms}, {native: read, do: [{work: 4ms}, {call: callback}]}, {gc: 8ms}]
  callback: [{work: 3ms}]
isolates:
  app: [{work: 1ms}, {call: main}]
expect:
  - {state: embedder, count: 1}
  - {state: managed, count: 5}
  - {state: native, count: 4}
  - {state: gc, count: 8}
