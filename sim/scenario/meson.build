yaml_dep = dependency('yaml-0.1')

sim_scenario_lib = static_library('simscenario',
  'actions.c', 'analysis.c', 'cost.c', 'document.c', 'document_read.c', 'document_write.c', 'duration.c',
  'encoding.c', 'expect.c', 'faults.c', 'machine.c', 'nearest.c', 'placement.c',
  'routines.c', 'scenario.c', 'settings.c', 'source.c', 'values.c',
  c_args: host_args, dependencies: [sim_base_dep, yaml_dep], gnu_symbol_visibility: 'hidden')
sim_scenario_dep = declare_dependency(link_with: sim_scenario_lib,
  dependencies: [sim_base_dep, yaml_dep])
