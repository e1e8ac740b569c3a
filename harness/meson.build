harness_include = include_directories('.', 'include')

# The profilers that come with profsim are guests like any other: built so that a hunt can stop them
# at each atomic operation, and watched by the sanitizers.
guests_lib = static_library('guests', profcore_sources, 'adapters/core.c',
  'adapters/core_profile.c', 'adapters/naive.c',
  c_args: guest_args, include_directories: [harness_include, profcore_include, sim_include])

# See quick_core_adapter. All its other symbols are made local, so that the two copies link.
quick_core = []
if instruments and not get_option('b_coverage')
  quick_core = custom_target('quick_core', output: 'quick_core.o',
    input: static_library('quick', profcore_sources, 'adapters/core.c', 'adapters/core_profile.c',
      c_args: quick_guest_args + '-Dcore_adapter=quick_core_adapter',
      include_directories: [harness_include, profcore_include, sim_include]),
    command: [find_program('bash'), files('packaging/bundle.sh'), find_program('ld'),
      find_program('objcopy'), '@OUTPUT@', '@INPUT@', 'quick_core_adapter'])
endif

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
