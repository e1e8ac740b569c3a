report_include = include_directories('include')

writers_lib = static_library('writers',
  'model/counts.c', 'model/from_core.c', 'model/index.c', 'model/profile.c',
  'model/samples.c', 'model/stacks.c', 'model/storage.c', 'model/sum.c',
  'write/cpuprofile.c', 'write/escape.c', 'write/folded.c', 'write/labels.c', 'write/notes.c',
  'write/pprof.c', 'write/protobuf.c', 'write/set.c', 'write/text.c',
  c_args: host_args, gnu_symbol_visibility: 'hidden', pic: true,
  include_directories: [profcore_include, report_include, '../sim/include'],
  dependencies: zlib_dep)

profreport = library('profreport', 'profreport.c',
  objects: [writers_lib.extract_all_objects(recursive: false),
    unicode_lib.extract_all_objects(recursive: false)],
  c_args: host_args, gnu_symbol_visibility: 'hidden',
  include_directories: report_include,
  dependencies: [profcore_dep, zlib_dep],
  version: meson.project_version(),
  install: true)

install_headers('include/profreport.h')
import('pkgconfig').generate(profreport, requires: 'profcore',
  description: 'Writes the profiles of profcore as text, folded stacks, .cpuprofile and pprof')

profreport_dep = declare_dependency(link_with: profreport, include_directories: report_include,
  dependencies: profcore_dep)
meson.override_dependency('profreport', profreport_dep)

if not with_simulator
  subdir_done()
endif

# What only the command uses.
jansson_dep = dependency('jansson', version: '>= 2.12')
report_lib = static_library('report', 'model/distance.c', 'model/filter.c',
  'read/cpuprofile.c', 'read/folded.c', 'read/json.c', 'read/pprof.c', 'read/readers.c',
  'read/trace.c', 'write/json.c', 'write/lines.c',
  c_args: host_args,
  include_directories: [profcore_include, report_include],
  dependencies: [jansson_dep, zlib_dep])

# The program links the core itself, since the simulator's differs from a real VM's.
report_dep = declare_dependency(link_with: [report_lib, writers_lib, unicode_lib],
  include_directories: [profcore_include, report_include],
  dependencies: [jansson_dep, zlib_dep])

subdir('page')

if cunit_dep.found()
  subdir('tests')
endif
