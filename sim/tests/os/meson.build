os_rig = static_library('osrig', 'rig.c',
  c_args: host_args, include_directories: sim_include, dependencies: suite_dep)

foreach name : ['choice', 'ending', 'files', 'handler', 'late_timer', 'leftover', 'machine',
    'refusal', 'signal', 'time', 'unsafe']
  test('os-' + name, executable(name + '_test', name + '_test.c', c_args: host_args + guest_args,
      link_with: os_rig, dependencies: [suite_dep, sim_os_dep]),
    suite: 'sim')
endforeach

# These are guests throughout, so ThreadSanitizer watches them.
conformance = [
  'posix_c11', 'posix_clocks', 'posix_descriptors', 'posix_faults', 'posix_jumps', 'posix_locks',
  'posix_polling', 'posix_proc', 'posix_process', 'posix_queued_signals', 'posix_signals',
  'posix_storage', 'posix_syscall', 'posix_threads', 'posix_time', 'posix_timers',
]
foreach name : conformance + ['litmus', 'ordering', 'points', 'sanitizer']
  test('os-' + name, executable(name + '_test', name + '_test.c', c_args: guest_args,
      link_with: os_rig, dependencies: [suite_dep, sim_os_dep]),
    suite: 'sim')
endforeach

# ThreadSanitizer puts off real signals, so under it the real calls are no reference.
if not get_option('b_sanitize').contains('thread')
  foreach name : conformance
    test('os-' + name + '-real', executable(name + '_real_test', name + '_test.c',
        c_args: '-DREAL_CALLS', dependencies: [suite_dep, threads_dep, rt_dep]),
      suite: 'sim')
  endforeach
endif

foreach library : ['libprofiler.so.0', 'libunwind.so.8', 'libunwind-x86_64.so.8',
    'libluajit-5.1.so.2', 'libstdc++.so.6']
  test('os-imports-' + library.split('.so')[0], find_program('bash'),
    args: [files('imports_test.sh'), library, simulated_or_refused_calls], suite: 'sim')
endforeach

test('os-litmus-relacy', find_program('bash'), args: files('litmus_relacy_test.sh'), suite: 'sim',
  timeout: 120)
