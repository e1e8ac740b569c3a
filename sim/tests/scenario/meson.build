foreach name : ['document', 'errors', 'limits', 'program']
  test('scenario-' + name,
    executable('scenario_' + name + '_test', name + '_test.c', 'loading.c',
      c_args: host_args, dependencies: [suite_dep, sim_scenario_dep]),
    suite: 'sim', timeout: 120)
endforeach
