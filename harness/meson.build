harness_include = include_directories('.', 'include')

# The profilers that come with profsim are guests like any other: built so that a hunt can stop them,
# and watched by the sanitizers.
core_sources = [profcore_sources, 'adapters/core.c', 'adapters/core_frames.c',
  'adapters/core_profile.c']
guest_include = [harness_include, profcore_include, sim_include]
naive_lib = static_library('naive', 'adapters/naive.c', 'adapters/relaxed.c', c_args: guest_args,
  include_directories: guest_include)

# See hunted_core_adapter. All its other symbols are made local, so that the two copies link and
# nothing else can call the slow one.
if instruments and not get_option('b_coverage')
  hunted_core = custom_target('hunted_core', output: 'hunted_core.o',
    input: static_library('hunted', core_sources, include_directories: guest_include,
      c_args: [guest_args, '-Dcore_adapter=hunted_core_adapter',
        '-Ddeferred_core_adapter=hunted_deferred_core_adapter']),
    command: [find_program('bash'), files('packaging/bundle.sh'), find_program('ld'),
      find_program('objcopy'), '@OUTPUT@', '@INPUT@', 'hunted_*core_adapter'])
  core_lib = static_library('core', core_sources, hunted_core, c_args: quick_guest_args,
    include_directories: guest_include)
  core_copy_args = []
else
  core_lib = static_library('core', core_sources, c_args: guest_args,
    include_directories: guest_include)
  core_copy_args = ['-Dhunted_core_adapter=core_adapter',
    '-Dhunted_deferred_core_adapter=deferred_core_adapter']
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
  c_args: [host_args, core_copy_args], include_directories: harness_include,
  gnu_symbol_visibility: 'hidden', dependencies: [sim_vm_dep, report_dep, zlib_dep])
harness_dep = declare_dependency(link_with: [harness_lib, core_lib, naive_lib],
  include_directories: harness_include, dependencies: [sim_vm_dep, report_dep, zlib_dep, threads_dep, rt_dep])
