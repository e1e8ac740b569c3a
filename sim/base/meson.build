sim_base_lib = static_library('simbase', 'arena.c', 'input.c', 'map.c', 'memory.c', 'text.c',
  c_args: host_args, include_directories: sim_include, gnu_symbol_visibility: 'hidden')
sim_base_dep = declare_dependency(link_with: [sim_base_lib, unicode_lib],
  include_directories: sim_include)
