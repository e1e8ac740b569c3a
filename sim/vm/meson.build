sim_vm_lib = static_library('simvm',
  'actions.c', 'bytecode.c', 'calls.c', 'code_space.c', 'compiler.c', 'coroutines.c', 'deopt.c',
  'eh_frame.c', 'frames.c', 'functions.c', 'interpreter.c', 'isolates.c', 'move.c', 'process.c',
  'step.c', 'stubs.c', 'tables.c', 'truth.c', 'unwind.c', 'x86_64.c',
  c_args: host_args, include_directories: sim_include, gnu_symbol_visibility: 'hidden')
sim_vm_dep = declare_dependency(link_with: sim_vm_lib,
  dependencies: [sim_os_dep, sim_scenario_dep, sim_base_dep])
