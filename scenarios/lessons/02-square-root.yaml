about: >
  physics takes 30% of the time. How far from 30% may one profile be, and what do more samples
  buy?
sampler: {interval: 4ms}
functions:
  frame: [{call: physics}, {call: draw}]
  physics: [{work: 0us..300us}]
  draw: [{work: 0us..700us}]
isolates:
  app: [{repeat: 200, do: [{call: frame}]}]
expect:
  # 200 frames of 500 us on average give 25 ticks, and sqrt(0.3 * 0.7 / 25) is 9.2%. The bounds
  # allow three standard errors: over 200 seeds, 0.65% for a mean and 0.46% for the spread.
  - {stack: frame, total: 22..27}
  - {stack: "frame;physics", seeds: 200, share: 28%..32%, bias: -2%..2%, spread: 7.8%..10.6%}
