about: >
  A tick lands in code that the profiler had no memory to note. That code dies, and a native takes
  its place before the tick is resolved. The tick is lost, and is not given to the native.
vm: {entry_frames: private}
functions:
  main:
    - memory: off
    - call: brief
    - native: successor
  brief: [{memory: on}, {free: brief}, {work: 1ms}]
isolates:
  app: [{call: main}]
expect:
  - {counter: lost_unresolved, count: 1}
  - {verdict: wrong, count: 0}
hunt: {runs: 1000}
