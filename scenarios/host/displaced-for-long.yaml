about: >
  A handler that swallows the core's signal is tried again after 1,024 periods, so here twice in all. The
  core's own is back at 1,025.5 ms, and takes the next tick.
isolates:
  app: [{displace: 1025500us}, {work: 1ms}]
expect:
  - {stack: (program), self: 1}
  - {stack: (lost), self: 1025}
  - {counter: sent_by_processor, count: 3}
