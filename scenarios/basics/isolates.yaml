about: Isolates run in parallel, and each has its own profile of a function that both call.
functions:
  layout: [{call: measure}, {work: 1ms}]
  measure: [{work: 3ms}]
isolates:
  page: [{call: layout}]
  worker: [{repeat: 2, do: [{call: measure}]}]
expect:
  - {profile: page, stack: "layout;measure", self: 3}
  - {profile: page, stack: measure, absent: true}
  - {profile: worker, stack: measure, self: 6}
  - {profile: worker, stack: layout, absent: true}
  - {counter: signals, count: 10}
  - {counter: code_created, count: 7} # three compilations, and two stubs in each isolate
