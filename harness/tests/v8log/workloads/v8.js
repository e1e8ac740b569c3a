// What the workloads ask of V8. They run with --allow-natives-syntax and --expose-gc.
'use strict';

const intrinsic = (name) => new Function('f', `%${name}(f)`);
const prepare = intrinsic('PrepareFunctionForOptimization');
const optimizeOnNextCall = intrinsic('OptimizeFunctionOnNextCall');

exports.neverOptimize = intrinsic('NeverOptimizeFunction');

// Compiles the first function at once, with feedback from `call` for it and the others.
exports.optimize = (functions, call) => {
  functions.forEach(prepare);
  call();
  call();
  optimizeOnNextCall(functions[0]);
  call();
};

// By CPU time, so that a busy machine gives no fewer ticks.
exports.repeatFor = (milliseconds, call) => {
  const start = process.cpuUsage();

  while (process.cpuUsage(start).user < milliseconds * 1000) call();
};
