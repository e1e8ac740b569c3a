about: Managed and native dumps are judged like any stack, and leave nothing in the profile.
functions:
  main: [{dump: managed}, {native: read, do: [{dump: native}, {call: callback}]}]
  callback: [{dump: native}, {dump: managed}]
isolates:
  app: [{call: main}]
expect:
  - {counter: dumps, count: 4}
  - {stack: main, absent: true}
