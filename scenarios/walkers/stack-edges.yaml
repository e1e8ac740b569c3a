about: >
  The stack's last word may be a frame, if a false one, and the next may not. Nor may an address
  between two words, in a register or in the chain.
functions:
  main: [{call: a}]
  a: [{call: b}]
  b:
    - {corrupt: fp, with: last, do: [{work: 1ms}]}
    - {corrupt: fp, with: beyond, do: [{work: 2ms}]}
    - {corrupt: fp, with: unaligned, do: [{work: 4ms}]}
    - {corrupt: sp, with: unaligned, do: [{work: 8ms}]}
    - {corrupt: saved-fp, with: unaligned, do: [{work: 16ms}]}
isolates:
  app: [{call: main}]
expect:
  - {stack: "(truncated);b", self: 15}
  - {stack: "(truncated);a;b", self: 16}
  - {counter: bad_registers, count: 14} # the last word is in the stack
  - {counter: cut_frame, count: 17}
