about: >
  Four times the samples halve the spread.
sampler: {interval: 1ms}
functions:
  frame: [{call: physics}, {call: draw}]
  physics: [{work: 0us..300us}]
  draw: [{work: 0us..700us}]
isolates:
  app: [{repeat: 200, do: [{call: frame}]}]
expect:
  # sqrt(0.3 * 0.7 / 100) is 4.6%, and the standard errors halve with it.
  - {stack: frame, total: 90..110}
  - {stack: "frame;physics", seeds: 200, share: 29%..31%, bias: -1%..1%, spread: 3.9%..5.3%}
