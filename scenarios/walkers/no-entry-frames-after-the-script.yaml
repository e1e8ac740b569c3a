about: >
  A tick that meets no safepoint arrives when the script has ended. The thread is then in the
  embedder's own code, where a stack begins, so the sample is whole and has no frame.
sampler: {delivery: safepoint}
vm: {entry_frames: private}
isolates:
  app: [{work: 1500us}]
expect:
  - {stack: "(program)", self: 1}
  - {counter: lost_unresolved, count: 0}
