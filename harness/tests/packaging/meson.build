foreach name : ['completion', 'examples', 'manual', 'symbols']
  test(name, bash, args: [files(name + '_test.sh'), profsim_exe],
    depends: installed_targets, suite: 'install', timeout: 120)
endforeach

ask_loader_exe = executable('ask_loader', 'ask_loader.c', c_args: host_args,
  link_args: '-Wl,--wrap=sim_text_add_unknown', dependencies: harness_dep)
test('schema', bash, args: [files('schema_test.sh'), ask_loader_exe, schema], suite: 'install',
  timeout: 120)
