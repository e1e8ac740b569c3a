foreach name : ['diff', 'expect', 'golden', 'over_seeds']
  test(name, executable(name + '_test', name + '_test.c', trial, c_args: host_args,
      dependencies: [suite_dep, harness_dep]),
    suite: 'harness')
endforeach

doomed_exe = executable('doomed', 'doomed.c', c_args: host_args, dependencies: harness_dep)

foreach name, command : {
  'check': profsim_exe,
  'results': profsim_exe,
  'review': profsim_exe,
  'update': doomed_exe,
}
  test(name, bash, args: [files(name + '_test.sh'), command], suite: 'cli', timeout: 120)
endforeach
