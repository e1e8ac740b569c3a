about: >
  Deopts at one node are counted together only if the reason, the number of frames and each position
  are the same.
functions:
  f:
    script: a.js
    body:
      - {optimize: f, inline: [g], osr: true}
      - {deopt: map, line: 5}
      - {optimize: f, inline: [g], osr: true}
      - {deopt: overflow, line: 5}
      - {optimize: f, inline: [g], osr: true}
      - {deopt: map, line: 6}
      - {optimize: f, inline: [g], osr: true}
      - {call: g, line: 9}
  g: {script: a.js, body: [{deopt: map, line: 5}]}
isolates:
  app: [{call: f}, {call: f}]
expect:
  - {stack: f, deopts: 2, reason: map, frames: "a.js:5"}
  - {stack: f, deopts: 2, reason: overflow, frames: "a.js:5"}
  - {stack: f, deopts: 2, reason: map, frames: "a.js:6"}
  - {stack: f, deopts: 2, reason: map, frames: "a.js:5;a.js:9"}
