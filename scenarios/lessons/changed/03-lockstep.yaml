about: >
  Jitter of nearly an interval puts each tick anywhere in the frame.
sampler: {jitter: 999us}
functions:
  frame: [{call: physics}, {call: draw}]
  physics: [{work: 900us}]
  draw: [{work: 100us}]
isolates:
  app: [{repeat: 100, do: [{call: frame}]}]
expect:
  # The last tick comes after the end. sqrt(0.9 * 0.1 / 99) is 3.0%, and the bounds allow three
  # standard errors: over 50 seeds, 0.43% for a mean and 0.3% for the spread.
  - {stack: frame, total: 99}
  - {stack: "frame;physics", seeds: 50, share: 88.7%..91.3%, bias: -1.3%..1.3%, spread: 2.1%..3.9%}
