about: >
  No event tells that f has died, nor ever of a thread's script. So the script must not take f's
  address: while it unwinds, only its pc is kept, and that would name f.
functions:
  f: [{work: 1ms}]
isolates:
  app:
    body: [{call: f}, {free: f, announce: false}]
    threads:
      late: {after: 2ms, body: [{signal: unwind}, {try: [{throw: x}]}]}
expect:
  - {stack: f, self: 1}
  - {stack: "(truncated);f", absent: true}
  - {counter: lost_unresolved, count: 2} # on entering the state, and on landing
  - {verdict: wrong, count: 0}
