foreach name : ['pool', 'wire']
  test(name, executable(name + '_test', name + '_test.c', c_args: host_args,
      dependencies: [suite_dep, harness_dep]),
    suite: 'harness')
endforeach

unruly_exe = executable('unruly', 'unruly.c', c_args: guest_args, dependencies: harness_dep)

foreach name, command : {'progress': profsim_exe, 'isolation': unruly_exe, 'escapes': unruly_exe}
  test(name, bash, args: [files(name + '_test.sh'), command], suite: 'cli', timeout: 120)
endforeach
