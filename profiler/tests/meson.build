# The tests reach below the public header, so they take the library's objects.
core_test_dep = declare_dependency(
  link_with: static_library('core_test', 'fake_vm.c',
    objects: profcore.extract_all_objects(recursive: false),
    include_directories: profcore_include),
  include_directories: [profcore_include, '../src'],
  dependencies: [suite_dep, threads_dep, rt_dep])

core_tests = {
  'arguments': [],
  'code_events': [],
  'code_map': [],
  'life_cycle': [],
  'merge': [],
  'natives': [],
  'no_memory': ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=free'],
  'own_frames': [],
  'profile': [],
  'replay': [],
  'shapes': [],
  'thread_table': ['-Wl,--wrap=pthread_self'],
  'tick_ring': [],
  'walker': [],
}
# ThreadSanitizer cannot follow the child of a process that has threads.
if not get_option('b_sanitize').contains('thread')
  core_tests += {'fork': [], 'host': []}
endif
foreach name, link_args : core_tests
  test(name, executable(name + '_test', name + '_test.c',
    dependencies: core_test_dep, link_args: link_args), suite: 'profiler')
endforeach
