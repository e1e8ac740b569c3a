test('options', executable('options_test', 'options_test.c', c_args: host_args,
    dependencies: [suite_dep, harness_dep]),
  suite: 'harness')

foreach name : ['usage', 'run', 'lessons', 'forms']
  test(name, bash, args: [files(name + '_test.sh'), profsim_exe], suite: 'cli', timeout: 120)
endforeach
