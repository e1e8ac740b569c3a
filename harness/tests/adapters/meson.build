foreach name : ['reports', 'ways']
  test(name, executable(name + '_test', name + '_test.c', trial,
      c_args: host_args, dependencies: [suite_dep, harness_dep]),
    suite: 'harness')
endforeach

# Each of these is skipped where its peer is missing.
cxx_name = cc.get_id() == 'clang' ? 'clang++' : 'g++'
foreach name, peer : {'guide': cc.cmd_array(), 'sites': cc.cmd_array(), 'cxx': cxx_name}
  test(name, bash,
    args: [files(name + '_test.sh'), profsim_exe, meson.project_source_root(), peer],
    depends: installed_targets, suite: 'adapters', timeout: 120)
endforeach
test('libraries', bash,
  args: [files('libraries_test.sh'), profsim_exe, meson.project_source_root(), cxx_name],
  depends: installed_targets, suite: 'adapters', timeout: 120)
test('gallery', bash,
  args: [files('gallery_test.sh'), profsim_exe, meson.project_source_root(),
    cc.get_id() == 'clang' ? 'clang' : 'gcc', cxx_name],
  depends: installed_targets, suite: 'adapters', timeout: 120)
test('gperftools', bash,
  args: [files('gperftools_test.sh'), profsim_exe, meson.project_source_root(), gperftools_exe],
  suite: 'adapters', timeout: 120)

# A sanitizer's library suits one compiler, and shows the hunt no plain access.
if get_option('b_sanitize') == 'none'
  test('races', bash, args: [files('races_test.sh'), profsim_exe], depends: installed_targets,
    suite: 'adapters', timeout: 120)
endif

subdir('field')
