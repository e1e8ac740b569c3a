executable('measure', 'measure.c', c_args: host_args)
executable('ring', 'ring.c', c_args: guest_args, dependencies: harness_dep)
executable('static_ring', 'ring.c', c_args: [guest_args, '-DSTATIC_RING'], dependencies: harness_dep)

real_args = [host_args, '-fno-omit-frame-pointer', '-fno-optimize-sibling-calls']
executable('real_core', 'real.c', 'real_core.c', c_args: real_args, dependencies: profcore_dep)

if gperftools_dep.found()
  executable('real_gperftools', 'real.c', 'real_gperftools.c', c_args: real_args,
    dependencies: [gperftools_dep, threads_dep])
endif

if is_variable('luaprof')
  executable('lua_count_hook', 'lua_count_hook.c', c_args: host_args, dependencies: lua_dep)
endif
