about: "V8's JsNative1JsNative2JsSample: two nested callbacks each stand in their place."
functions:
  start: [{native: CallJsFunction1, do: [{call: bar}, {work: 1ms}]}]
  bar: [{native: CallJsFunction2, do: [{call: foo}, {work: 2ms}]}]
  foo: [{work: 4ms}]
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;CallJsFunction1", self: 1}
  - {stack: "start;CallJsFunction1;bar;CallJsFunction2", self: 2}
  - {stack: "start;CallJsFunction1;bar;CallJsFunction2;foo", self: 4}
