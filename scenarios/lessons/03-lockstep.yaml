about: >
  Every sample is exact. Can the profile still miss the function that takes 90% of the time?
functions:
  frame: [{call: physics}, {call: draw}]
  physics: [{work: 900us}]
  draw: [{work: 100us}]
isolates:
  app: [{repeat: 100, do: [{call: frame}]}]
expect:
  # A frame is as long as the interval, so each tick falls on the last instant of draw.
  - {stack: "frame;draw", self: 100}
  - {stack: "frame;physics", seeds: 50, share: 0%, bias: -90%, spread: 0%}
  - {verdict: exact, count: 100}
