foreach name : ['code', 'stack', 'verbs']
  test('vm-' + name,
    executable('vm_' + name + '_test', name + '_test.c', 'bare_vm.c', '../scenario/loading.c',
      c_args: host_args, dependencies: [suite_dep, sim_vm_dep]),
    suite: 'sim')
endforeach
