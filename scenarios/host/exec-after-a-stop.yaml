about: A stop leaves the signal ignored, and the program that is then executed must not inherit that.
isolates:
  app: [{fork: [{start: own}, {work: 2ms}, {stop: own}], then: exec}]
expect:
  - {profile: own, stack: (program), self: 2}
  - {check: handler-left, count: 0}
