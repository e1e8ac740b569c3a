test('import', executable('import_test', 'import_test.c', c_args: host_args,
    include_directories: '../../../reports/tests', dependencies: [suite_dep, harness_dep]),
  suite: 'harness', timeout: 120)
test('import-command', bash, args: [files('import_command_test.sh'), profsim_exe],
  suite: 'cli', timeout: 120)

print_ticks_exe = executable('print_ticks', 'print_ticks.c', c_args: host_args,
  dependencies: harness_dep)
test('import-node', bash, args: [files('import_node_test.sh'), profsim_exe, print_ticks_exe],
  suite: 'peers', timeout: 300)

foreach name, script : {'node': 'write_node_test.sh', 'round_trip': 'round_trip_test.sh'}
  test('v8log-' + name, bash,
    args: [files(script), profsim_exe, meson.project_source_root() / 'scenarios'],
    suite: 'cli', timeout: 300)
endforeach
