project('profsim', 'c',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', cc.get_supported_arguments(
    '-Wshadow', '-Wconversion', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2',
    '-Wundef', '-Wwrite-strings', '-Wvla', '-fno-plt', '-fno-semantic-interposition'),
  language: 'c')

# The string instructions that gcc clears and copies a struct with are slow to start.
add_project_arguments(cc.get_supported_arguments(
  '-mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign',
  '-mmemcpy-strategy=vector_loop:256:noalign,libcall:-1:noalign'), language: 'c')

if get_option('fuzzers')
  assert(cc.get_id() == 'clang', 'the fuzzers need CC=clang')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

threads_dep = dependency('threads')
rt_dep = cc.find_library('rt', required: false)
cunit_dep = dependency('cunit', required: get_option('tests').disable_auto_if(meson.is_subproject()))
suite_dep = declare_dependency(dependencies: cunit_dep,
  include_directories: 'profiler/tests/support')

subdir('profiler')
subdir('profiler/symbols')

# ThreadSanitizer watches the profiler under test and nothing else. The simulator's fibers share
# its state without locks, which is right for it and would be reported.
host_args = []
if get_option('b_sanitize').contains('thread')
  host_args += ['-fno-sanitize=thread', '-DSIM_TSAN']
endif

with_simulator = get_option('simulator').disable_auto_if(meson.is_subproject()).allowed()
zlib_dep = dependency('zlib', required: with_simulator ? true : get_option('reports'))

# All that the reports share with the simulator.
unicode_lib = static_library('unicode', 'sim/base/unicode.c', c_args: host_args,
  include_directories: 'sim/include', gnu_symbol_visibility: 'hidden', pic: true)

profreport_dep = dependency('', required: false)
if zlib_dep.found()
  subdir('reports')
endif
if not meson.is_subproject()
  subdir('profiler/examples/jit')
  subdir('profiler/examples/lua')
  subdir('profiler/examples/node')
endif

if with_simulator
  subdir('sim')
  subdir('harness')

  profsim_exe = executable('profsim', 'harness/cli/main.c', c_args: host_args,
    dependencies: harness_dep, install: true)
  subdir('harness/packaging')

  # The rest of the gallery is built as users build theirs, by harness/tests/adapters/gallery_test.sh.
  gperftools_dep = cc.find_library('profiler', has_headers: 'gperftools/profiler.h',
    required: get_option('gperftools'))
  gperftools_exe = []
  if gperftools_dep.found()
    gperftools_exe = executable('profsim-gperftools', 'harness/adapters/gallery/gperftools.c',
      c_args: guest_args + '-DFOLLOWS_FP', dependencies: [harness_dep, gperftools_dep])
    executable('profsim-gperftools-dwarf', 'harness/adapters/gallery/gperftools.c',
      c_args: guest_args, dependencies: [harness_dep, gperftools_dep])
  endif

  subdir('harness/bench')
  if cunit_dep.found()
    subdir('harness/tests')
  endif
endif
