test('base', executable('base_test', 'base_test.c', dependencies: [suite_dep, sim_base_dep]),
  suite: 'sim')

subdir('os')
subdir('scenario')
subdir('vm')
