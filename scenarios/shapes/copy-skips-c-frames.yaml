about: >
  The C frames below a native would fill the whole copy. They are not to be shown, so the copy begins at
  the exit frame, and has room for the rest.
vm: {frames: sp}
profiler: {max_depth: 2}
functions:
  main: [{native: eval, do: [{call: c1}]}]
  c1: {kind: internal, body: [{call: c2}]}
  c2: {kind: internal, body: [{call: c3}]}
  c3: {kind: internal, body: [{call: c4}]}
  c4: {kind: internal, body: [{call: c5}]}
  c5: {kind: internal, body: [{call: c6}]}
  c6: {kind: internal, body: [{call: c7}]}
  c7: {kind: internal, body: [{call: c8}]}
  c8: {kind: internal, body: [{call: c9}]}
  c9: {kind: internal, body: [{call: c10}]}
  c10: {kind: internal, body: [{call: c11}]}
  c11: {kind: internal, body: [{call: c12}]}
  c12: {kind: internal, body: [{call: c13}]}
  c13: {kind: internal, body: [{call: c14}]}
  c14: {kind: internal, body: [{call: c15}]}
  c15: {kind: internal, body: [{call: c16}]}
  c16: {kind: internal, body: [{call: c17}]}
  c17: {kind: internal, body: [{call: c18}]}
  c18: {kind: internal, body: [{call: c19}]}
  c19: {kind: internal, body: [{call: c20}]}
  c20: {kind: internal, body: [{call: c21}]}
  c21: {kind: internal, body: [{call: c22}]}
  c22: {kind: internal, body: [{call: c23}]}
  c23: {kind: internal, body: [{call: c24}]}
  c24: {kind: internal, body: [{call: c25}]}
  c25: {kind: internal, body: [{call: c26}]}
  c26: {kind: internal, body: [{call: c27}]}
  c27: {kind: internal, body: [{call: c28}]}
  c28: {kind: internal, body: [{call: c29}]}
  c29: {kind: internal, body: [{call: c30}]}
  c30: {kind: internal, body: [{call: c31}]}
  c31: {kind: internal, body: [{call: c32}]}
  c32: {kind: internal, body: [{call: c33}]}
  c33: {kind: internal, body: [{call: c34}]}
  c34: {kind: internal, body: [{call: c35}]}
  c35: {kind: internal, body: [{call: c36}]}
  c36: {kind: internal, body: [{call: c37}]}
  c37: {kind: internal, body: [{call: c38}]}
  c38: {kind: internal, body: [{call: c39}]}
  c39: {kind: internal, body: [{call: c40}]}
  c40: {kind: internal, body: [{work: 1ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "main;eval", self: 1}
