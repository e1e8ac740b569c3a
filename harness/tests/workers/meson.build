foreach name : ['pool', 'wire']
  test(name, executable(name + '_test', name + '_test.c', c_args: host_args,
      dependencies: [suite_dep, harness_dep]),
    suite: 'harness')
endforeach

unruly_exe = executable('unruly', 'unruly.c', c_args: guest_args, dependencies: harness_dep)

foreach name, command : {'progress': profsim_exe, 'isolation': unruly_exe, 'escapes': unruly_exe}
  test(name, bash, args: [files(name + '_test.sh'), command], suite: 'cli', timeout: 120)
endforeach

hoard_lib = shared_library('hoard', 'hoard.c', c_args: host_args, override_options: 'b_lundef=false')
test('snapshot', bash, suite: 'cli', timeout: 120, args: [files('snapshot_test.sh'),
  executable('hoarder', 'hoarder.c', c_args: guest_args, link_with: hoard_lib,
    dependencies: harness_dep)])
