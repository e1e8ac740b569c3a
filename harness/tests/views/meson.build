# Each is skipped where its reader is missing.
foreach name : ['formats', 'pprof', 'devtools', 'names']
  test('exports-' + name, bash, args: [files(name + '_test.sh'), profsim_exe],
    suite: 'exports', timeout: 300)
endforeach
test('exports-library', bash, args: [files('library_test.sh'), profsim_exe, jit_host, cxx_name],
  depends: installed_targets, suite: 'exports', timeout: 300)

test('thinning', executable('thinning_test', 'thinning_test.c', c_args: host_args,
    dependencies: [suite_dep, harness_dep]),
  suite: 'page')
test('page', bash, args: [files('page_test.sh'), profsim_exe], suite: 'page', timeout: 120)
test('browser', bash, args: [files('browser_test.sh'), profsim_exe], suite: 'page', timeout: 600)
test('site', bash, args: [files('browser_test.sh'), profsim_exe, 'site'], suite: 'page', timeout: 600)

foreach name : ['events', 'explain']
  test(name, bash, args: [files(name + '_test.sh'), profsim_exe], suite: 'cli', timeout: 120)
endforeach
