foreach name : ['sweep', 'scenarios']
  test('sweep-' + name, bash,
    args: [files(name + '_test.sh'), profsim_exe, meson.project_source_root()],
    suite: 'cli', timeout: 300)
endforeach
