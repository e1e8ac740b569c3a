about: A profile keeps the reason for a bailout after the function's last code has gone.
functions:
  declared: {bailout: too big, body: [{work: 1ms}]}
  told: [{work: 2ms}, {bailout: first}, {bailout: eval}]
isolates:
  app: [{call: declared}, {call: told}, {free: declared}, {free: told}]
expect:
  - {stack: declared, self: 1, bailout: too big}
  - {stack: told, self: 2, bailout: eval}
