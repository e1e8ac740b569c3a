report_include = include_directories('include')
jansson_dep = dependency('jansson', version: '>= 2.12')

report_lib = static_library('profreport',
  'model/counts.c', 'model/from_core.c', 'model/index.c', 'model/merge.c', 'model/profile.c',
  'model/samples.c', 'model/stacks.c', 'model/storage.c', 'model/sum.c', 'model/tree.c',
  'write/escape.c', 'write/folded.c', 'write/json.c', 'write/labels.c', 'write/lines.c',
  'write/notes.c', 'write/text.c',
  c_args: host_args,
  include_directories: [profcore_include, report_include],
  dependencies: jansson_dep)

# The program links the core itself, since the simulator's differs from a real VM's.
report_dep = declare_dependency(link_with: report_lib,
  include_directories: [profcore_include, report_include],
  dependencies: jansson_dep)

subdir('page')

if cunit_dep.found()
  subdir('tests')
endif
