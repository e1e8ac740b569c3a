jit_deps = [profcore_dep, profsymbols_dep]
jit_vm = static_library('jit_vm', 'assembler.c', 'compiler.c', 'vm.c',
  c_args: '-fno-omit-frame-pointer', dependencies: jit_deps)

jit_host = executable('jit_host', 'files.c', 'main.c', 'output.c', 'program.c',
  released_example_path,
  c_args: ['-fno-omit-frame-pointer', profreport_dep.found() ? '-DHAVE_PROFREPORT' : []],
  link_with: jit_vm, dependencies: [jit_deps, profreport_dep])

# ThreadSanitizer holds a signal back until a safe point, by when its registers are stale.
if cunit_dep.found() and not get_option('b_sanitize').contains('thread')
  test('jit_host_runs', jit_host, args: ['--work', '500', '--native'], suite: 'profiler')
  foreach name, flags : {
    'jit_host': ['-fno-omit-frame-pointer', '-DFRAME_POINTERS=1'],
    'jit_host_frameless': ['-fomit-frame-pointer', '-DFRAME_POINTERS=0'],
  }
    test(name, executable(name + '_test', 'jit_host_test.c', 'program.c', c_args: flags,
        link_with: jit_vm, dependencies: [jit_deps, suite_dep]),
      suite: 'profiler', timeout: 300)
  endforeach
endif

# A sanitizer's runtime has too many instructions to step through.
if cunit_dep.found() and get_option('b_sanitize') == 'none'
  test('single_step', executable('single_step_test', 'tests/single_step_test.c', 'tests/stepper.c',
      'program.c', c_args: '-fno-omit-frame-pointer', link_with: jit_vm,
      dependencies: [jit_deps, suite_dep]),
    suite: 'profiler', timeout: 300)
endif
