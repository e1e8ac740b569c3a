bash = find_program('bash')

subdir('run')
subdir('workers')
subdir('suite')
subdir('cli')
subdir('compare')
subdir('explore')
subdir('faults')
subdir('fuzz')
subdir('v8log')
subdir('packaging')
subdir('adapters')
subdir('views')

test('scenarios', profsim_exe, args: ['check', meson.project_source_root() / 'scenarios'],
  suite: 'scenarios', timeout: 300)
