foreach name : ['diff', 'golden', 'options', 'pool']
  test(name, executable(name + '_test', name + '_test.c', c_args: host_args,
      dependencies: [suite_dep, harness_dep]),
    suite: 'harness')
endforeach

unruly_exe = executable('unruly', 'unruly.c', c_args: guest_args, dependencies: harness_dep)
doomed_exe = executable('doomed', 'doomed.c', c_args: host_args, dependencies: harness_dep)

bash = find_program('bash')
foreach name, command : {
  'usage': profsim_exe,
  'run': profsim_exe,
  'check': profsim_exe,
  'expect': profsim_exe,
  'results': profsim_exe,
  'events': profsim_exe,
  'explain': profsim_exe,
  'seeds': profsim_exe,
  'lessons': profsim_exe,
  'progress': profsim_exe,
  'forms': profsim_exe,
  'update': doomed_exe,
  'isolation': unruly_exe,
}
  test(name, bash, args: [files(name + '_test.sh'), command], suite: 'cli', timeout: 120)
endforeach
