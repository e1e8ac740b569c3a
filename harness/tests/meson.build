subdir('checks')
subdir('cli')

test('scenarios', profsim_exe, args: ['check', meson.project_source_root() / 'scenarios'],
  suite: 'scenarios', timeout: 300)
