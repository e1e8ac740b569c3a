about: >
  The second start finds the signal ignored, as the first stop left it. That is not the program's wish,
  so the program that is executed still gets the default action.
isolates:
  app: [{fork: [{repeat: 2, do: [{start: own}, {work: 1ms}, {stop: own}]}], then: exec}]
expect:
  - {profile: own, stack: (program), self: 2}
  - {check: handler-left, count: 0}
