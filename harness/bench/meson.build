executable('measure', 'measure.c', c_args: host_args)
executable('swapcontext', 'swapcontext.c', c_args: host_args)
executable('ring', 'ring.c', c_args: guest_args, dependencies: harness_dep)

real_args = [host_args, '-fno-omit-frame-pointer', '-fno-optimize-sibling-calls']
executable('real_core', 'real.c', 'real_core.c', c_args: real_args, dependencies: profcore_dep)

peer_dep = cc.find_library('profiler', has_headers: 'gperftools/profiler.h', required: gperftools)
if peer_dep.found()
  executable('real_gperftools', 'real.c', 'real_gperftools.c', c_args: real_args,
    dependencies: [peer_dep, threads_dep])
endif
