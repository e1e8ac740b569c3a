about: A scenario with no start is profiled throughout, even if it stops the isolate's name.
isolates:
  app: [{work: 2ms}, {stop: app}, {work: 2ms}]
expect:
  - {stack: (program), self: 4}
