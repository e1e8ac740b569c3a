trial = files('trial.c')

foreach name : ['checks', 'code_map', 'handover', 'judge', 'process', 'ticks']
  test(name, executable(name + '_test', name + '_test.c', trial, c_args: host_args,
      dependencies: [suite_dep, harness_dep]),
    suite: 'harness')
endforeach
