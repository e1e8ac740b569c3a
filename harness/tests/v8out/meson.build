foreach name : ['node', 'round_trip']
  test('v8log-' + name, bash,
    args: [files(name + '_test.sh'), profsim_exe, meson.project_source_root() / 'scenarios'],
    suite: 'cli', timeout: 300)
endforeach
