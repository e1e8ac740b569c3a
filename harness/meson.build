harness_include = include_directories('.', 'include')

# The profilers that come with profsim are guests like any other: built so that a hunt can stop them
# at each atomic operation, and watched by the sanitizers.
guests_lib = static_library('guests', profcore_sources, 'adapters/core.c',
  'adapters/core_profile.c', 'adapters/naive.c',
  c_args: guest_args, include_directories: [harness_include, profcore_include, sim_include])

harness_sources = []
subdir('run')
subdir('workers')
subdir('v8log')
subdir('views')
subdir('explore')
subdir('suite')
subdir('cli')

harness_lib = static_library('harness', harness_sources,
  c_args: host_args, include_directories: harness_include, gnu_symbol_visibility: 'hidden',
  dependencies: [sim_vm_dep, report_dep, zlib_dep])
harness_dep = declare_dependency(link_with: [harness_lib, guests_lib],
  include_directories: harness_include, dependencies: [sim_vm_dep, report_dep, zlib_dep, threads_dep, rt_dep])
