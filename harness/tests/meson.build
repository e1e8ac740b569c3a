subdir('checks')
subdir('cli')
subdir('sweep')
subdir('adapters')

test('scenarios', profsim_exe, args: ['check', meson.project_source_root() / 'scenarios'],
  suite: 'scenarios', timeout: 300)
