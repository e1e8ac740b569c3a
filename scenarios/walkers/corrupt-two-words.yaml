about: >
  A published frame may be in the live stack while its slots are not, and a saved exit frame may be the
  entry frame itself. None of these stacks may pass for whole.
functions:
  main: [{call: f}, {native: each, do: [{call: callback}]}]
  f:
    - {corrupt: sp, with: loop, do: [{corrupt: entry-fp, with: loop, do: [{work: 1ms}]}]}
    - native: read
      do: [{corrupt: sp, with: loop, do: [{corrupt: exit-fp, with: loop, do: [{work: 2ms}]}]}]
  callback: [{call: inner}]
  inner: [{corrupt: saved-exit-fp, with: outer, do: [{work: 4ms}]}]
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);f", self: 1}
  - {counter: lost_unwalkable, count: 2} # not even the native's name can be read
  - {stack: "(truncated);callback;inner", self: 4}
  - {counter: cut_frame, count: 5}
