subdir('run')
subdir('cli')
subdir('compare')
subdir('hunt')
subdir('fuzz')
subdir('v8log')
subdir('packaging')
subdir('page')
subdir('sweep')
subdir('adapters')
subdir('exports')

test('scenarios', profsim_exe, args: ['check', meson.project_source_root() / 'scenarios'],
  suite: 'scenarios', timeout: 300)
