yaml_dep = dependency('yaml-0.1')

sim_scenario_lib = static_library('simscenario',
  # From bytes to a tree.
  'document.c', 'document_read.c', 'document_write.c', 'encoding.c', 'mapping.c', 'nearest.c',
  'source.c', 'surrogates.c',
  # From the tree to a scenario.
  'actions.c', 'analysis.c', 'cost.c', 'duration.c', 'errors.c', 'expect.c', 'keys.c', 'routines.c',
  'run_limits.c', 'scenario.c', 'sections.c', 'settings.c', 'values.c', 'verbs.c',
  c_args: host_args, dependencies: [sim_base_dep, yaml_dep], gnu_symbol_visibility: 'hidden')
sim_scenario_dep = declare_dependency(link_with: sim_scenario_lib,
  dependencies: [sim_base_dep, yaml_dep])
