test('import', bash, args: [files('import_test.sh'), profsim_exe], suite: 'cli', timeout: 120)

print_ticks_exe = executable('print_ticks', 'print_ticks.c', c_args: host_args,
  dependencies: harness_dep)
test('import-node', bash, args: [files('node_test.sh'), profsim_exe, print_ticks_exe],
  suite: 'peers', timeout: 300)
