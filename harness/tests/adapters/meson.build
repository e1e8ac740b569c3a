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

libunwind_dep = cc.find_library('unwind', has_headers: 'libunwind.h', required: false)
foreach name, library : {'libgcc': declare_dependency(), 'libunwind': libunwind_dep}
  if library.found()
    test(name, bash,
      args: [files('unwinder_test.sh'),
        executable('by_' + name, 'unwinder.c', dependencies: [harness_dep, library],
          c_args: quick_guest_args + ['-DWITH_' + name.to_upper()]),
        meson.project_source_root(), name],
      suite: 'adapters', timeout: 120)
  endif
endforeach

# A sanitizer's library suits one compiler, and shows the hunt no plain access.
if get_option('b_sanitize') == 'none'
  test('races', bash, args: [files('races_test.sh'), profsim_exe], depends: installed_targets,
    suite: 'adapters', timeout: 120)
endif

subdir('field')
