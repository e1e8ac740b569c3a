foreach name : ['checks', 'judge']
  test(name, executable(name + '_test', name + '_test.c', 'trial.c', c_args: host_args,
      dependencies: [suite_dep, harness_dep]),
    suite: 'harness')
endforeach
