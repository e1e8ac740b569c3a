about: >
  A coroutine yields from inside a call and a native. It goes on under whoever resumes it next, and
  starts afresh once it has returned.
profiler: {lines: caller}
functions:
  open: [{resume: rows, line: 5}]
  drain: [{resume: rows, line: 7}, {resume: rows, line: 8}]
  rows: [{work: 1ms}, {call: fetch}, {work: 8ms}]
  fetch: [{native: poll, do: [{work: 2ms}, {yield: now}, {work: 4ms}]}]
isolates:
  app: [{call: open}, {call: drain}]
expect:
  - {stack: "open;rows", call_line: 5, self: 1}
  - {stack: "open;rows;fetch;poll", self: 2}
  - {stack: "drain;rows", call_line: 7, self: 8}
  - {stack: "drain;rows", call_line: 8, self: 1}
  - {stack: "drain;rows;fetch;poll", self: 6}
