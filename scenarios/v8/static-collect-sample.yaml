about: "V8's StaticCollectSampleAPI: a sample that a callback asks for shows it under its caller."
functions:
  start: [{native: CallStaticCollectSample, do: [{sample: now}]}]
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;CallStaticCollectSample", requests: 1, self: 0}
  - {counter: requests, count: 1}
