planted_lib = static_library('planted', 'planted.c', c_args: guest_args, dependencies: harness_dep)

foreach name : ['generate', 'saved', 'shard', 'shrink', 'survey', 'token']
  test(name, executable(name + '_test', name + '_test.c', trial, c_args: host_args,
      link_with: planted_lib, dependencies: [suite_dep, harness_dep]),
    suite: 'hunt', timeout: 120)
endforeach

planted_exe = executable('planted', 'planted_main.c', c_args: host_args, link_with: planted_lib,
  dependencies: harness_dep)

foreach name, command : {
  'explore': planted_exe,
  'allow': planted_exe,
  'several': profsim_exe,
  'failure': profsim_exe,
  'scale': profsim_exe,
  'parallel': profsim_exe,
  'debugger': planted_exe,
}
  test(name, bash, args: [files(name + '_test.sh'), command], suite: 'hunt', timeout: 240)
endforeach

foreach name : ['sweep', 'scenarios', 'shapes']
  test('sweep-' + name, bash,
    args: [files(name + '_test.sh'), profsim_exe, meson.project_source_root()],
    suite: 'cli', timeout: 300)
endforeach
test('seeds', bash, args: [files('seeds_test.sh'), profsim_exe], suite: 'cli', timeout: 120)
