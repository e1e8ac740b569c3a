subdir('checks')
subdir('cli')
subdir('compare')
subdir('hunt')
subdir('fuzz')
subdir('import')
subdir('install')
subdir('page')
subdir('sweep')
subdir('adapters')
subdir('v8out')

test('scenarios', profsim_exe, args: ['check', meson.project_source_root() / 'scenarios'],
  suite: 'scenarios', timeout: 300)
