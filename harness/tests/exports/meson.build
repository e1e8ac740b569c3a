# Each is skipped where its reader is missing.
foreach name : ['formats', 'pprof', 'devtools', 'names']
  test('exports-' + name, bash, args: [files(name + '_test.sh'), profsim_exe],
    suite: 'exports', timeout: 300)
endforeach
test('exports-library', bash, args: [files('library_test.sh'), profsim_exe, jit_host, cxx_name],
  depends: [libprofsim, profcore, profreport], suite: 'exports', timeout: 300)
