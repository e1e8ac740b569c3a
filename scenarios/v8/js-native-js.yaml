about: "V8's JsNativeJsSample: a callback that calls back into JavaScript stands between the two."
functions:
  start: [{native: CallJsFunction, do: [{work: 1ms}, {call: bar}]}]
  bar: [{work: 2ms}, {call: foo}]
  foo: [{work: 4ms}]
isolates:
  app: [{call: start}]
expect:
  - {stack: "start;CallJsFunction", self: 1}
  - {stack: "start;CallJsFunction;bar", self: 2}
  - {stack: "start;CallJsFunction;bar;foo", self: 4}
