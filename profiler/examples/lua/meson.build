lua_dep = dependency('lua5.4', required: false, include_type: 'system')
if not lua_dep.found() or not profreport_dep.found()
  subdir_done()
endif

luaprof = executable('luaprof', 'library.c', 'main.c', 'stacks.c', '../jit/files.c',
  c_args: '-DHAVE_PROFREPORT', dependencies: [profcore_dep, profreport_dep, lua_dep])

# ThreadSanitizer holds a signal back until a call to libc, which a Lua loop never makes.
if cunit_dep.found() and not get_option('b_sanitize').contains('thread')
  test('luaprof', find_program('bash'), args: [files('tests/luaprof_test.sh'), luaprof],
    suite: 'profiler', timeout: 300)
endif
