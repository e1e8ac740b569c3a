about: >
  The shape of profiler/examples/node. V8 publishes no entry frame, says nothing of C code or of
  code that dies, and moves code only while it collects. The walk goes by frame rules, through the
  C code between two functions, and a worker has an isolate of its own.
vm: {entry_frames: private, interpreter: machine-stack, natives: unannounced}
profiler: {timer: true}
functions:
  onTimer: [{call: third}, {native: runInContext, do: [{call: twoThirds}]}]
  third: [{work: 1ms}]
  twoThirds: [{work: 2ms}]
isolates:
  main:
    - call: onTimer
    - idle: 5ms
    - optimize: third
    - call: onTimer
    - gc: 3ms
    - {move: third, others: stopped}
    - call: onTimer
    - {free: third, announce: false}
    - optimize: twoThirds
    - call: onTimer
  worker: [{call: twoThirds}]
expect:
  - {profile: main, stack: "onTimer;third", self: 4}
  - {profile: main, stack: "onTimer;runInContext;twoThirds", self: 8}
  - {profile: main, stack: "(idle)", self: 5}
  - {profile: main, stack: "(garbage collector)", self: 3}
  - {profile: worker, stack: "twoThirds", self: 2}
  - {counter: walk_exit, count: 0}
  - {verdict: exact, count: 22}
