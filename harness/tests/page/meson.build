test('thinning', executable('thinning_test', 'thinning_test.c', c_args: host_args,
    dependencies: [suite_dep, harness_dep]),
  suite: 'page')
test('page', bash, args: [files('page_test.sh'), profsim_exe], suite: 'page', timeout: 120)
test('browser', bash, args: [files('browser_test.sh'), profsim_exe], suite: 'page', timeout: 600)
