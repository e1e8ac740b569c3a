about: >
  Two threads take ticks at one instant, on either side of the reuse of an address, and both ticks wait.
  Only their numbers tell which to resolve first. Then the threads change places.
functions:
  old: [{signal: now}]
  new: [{signal: now}]
isolates:
  app:
    body:
      - {drain: pause}
      - {call: old}
      - {free: old}
      - {work: 200us}
      - {work: 200us}
      - {call: old}
      - {work: 200us}
    threads:
      other:
        - {call: new}
        - {work: 400us}
        - {call: new}
        - {free: new}
        - {work: 200us}
expect:
  - {stack: old, self: 2}
  - {stack: new, self: 2}
