about: Inlined functions keep their own scripts' lines, and caller lines tell two inlined copies apart.
profiler: {lines: caller}
functions:
  render:
    script: app.js
    line: 10
    body: [{call: format, line: 12}, {repeat: 2, do: [{call: format, line: 15}]}]
  format: {script: format.js, line: 100, body: [{call: pad, line: 104}]}
  pad: {script: text.js, line: 200, body: [{work: 2ms, line: 203}]}
isolates:
  app: [{optimize: render, inline: [format, pad]}, {call: render}]
expect:
  - {stack: "render;format", nodes: 2}
  - {stack: "render;format", call_line: 12, total: 2}
  - {stack: "render;format", call_line: 15, total: 4}
  - {stack: "render;format;pad", call_line: 104, line: 203, self: 6}
