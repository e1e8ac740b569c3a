node = find_program('node', required: false)
# Node itself has no sanitizer's runtime to load the addon into.
if not node.found() or not profreport_dep.found() or get_option('b_sanitize') != 'none'
  subdir_done()
endif
node_headers = run_command(node, '-p', 'path.join(process.execPath, "../../include/node")',
  check: false).stdout().strip()
if not (import('fs').is_file(node_headers / 'node.h') and
    add_languages('cpp', native: false, required: false))
  subdir_done()
endif

# A worker that ends unloads its addons, while libuv still has a callback in this one.
node_addon = shared_module('addon', 'addon.cc', 'code.cc', '../jit/files.c',
  name_prefix: '', name_suffix: 'node',
  c_args: '-DHAVE_PROFREPORT', cpp_args: ['-isystem', node_headers, '-Wshadow', '-Wconversion'],
  override_options: 'cpp_std=c++20', link_args: '-Wl,-z,nodelete',
  dependencies: [profreport_dep, profsymbols_dep])
node_preload = custom_target(input: 'profile.js', output: 'profile.js',
  command: ['cp', '@INPUT@', '@OUTPUT@'], build_by_default: true)

test('node', node, args: [files('tests/addon_test.js'), node_preload], depends: node_addon,
  suite: 'profiler', timeout: 300)
