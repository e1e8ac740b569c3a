# libprofsim: all of the command but main, for a user to link with an adapter and a profiler.
parts = []
foreach part : [harness_lib, core_lib, naive_lib, report_lib, writers_lib, sim_vm_lib,
    sim_scenario_lib, sim_os_lib, sim_base_lib, unicode_lib]
  parts += part.extract_all_objects(recursive: false)
endforeach
# It keeps the public symbols, and those that the linker or a sanitizer looks for. No name of ours
# can then clash with a user's.
bundle = custom_target('bundle', output: 'profsim.o', input: static_library('parts', objects: parts),
  command: [find_program('bash'), files('bundle.sh'), find_program('ld'), find_program('objcopy'),
    '@OUTPUT@', '@INPUT@', 'profsim_*', '__wrap_*', '__sanitizer_*', '__asan_*', '__tsan_*',
    '__gmon_start__'])
libprofsim = static_library('profsim', bundle, 'unwrapped.c', c_args: host_args,
  include_directories: [include_directories('../../sim/os'), sim_include], install: true)

install_headers('../include/profsim.h', '../../sim/include/profsim_vm.h',
  '../../sim/include/profsim_points.h')

# The library and the profiler must agree on these.
instrument_args = []
if get_option('b_sanitize') != 'none'
  instrument_args += '-fsanitize=' + get_option('b_sanitize')
endif
if get_option('b_coverage')
  instrument_args += '--coverage'
endif

# A forced header comes before any feature macro that a source defines.
import('pkgconfig').generate(name: 'profsim',
  description: 'Deterministic simulator and test harness for sampling profilers',
  requires: ['yaml-0.1', 'jansson', 'zlib'],
  extra_cflags: ['-D_GNU_SOURCE', '-include${includedir}/profsim_points.h'] + point_args
    + instrument_args,
  libraries: ['-L${libdir}', '-lprofsim', '-pthread', '-lrt', '-lm'] + wrap_args + instrument_args)

describe_exe = executable('describe', 'describe.c', 'bash.c', 'roff.c', c_args: host_args,
  dependencies: harness_dep)
manual_template = configure_file(input: 'profsim.1.in', output: 'manual.roff',
  configuration: {'VERSION': meson.project_version()})
manual = custom_target('manual', input: manual_template, output: 'profsim.1',
  command: [describe_exe, 'roff', '@INPUT@'], capture: true,
  install: true, install_dir: get_option('mandir') / 'man1')
completion = custom_target('completion', input: 'completion.bash', output: 'profsim.bash',
  command: [describe_exe, 'bash', '@INPUT@'], capture: true,
  install: true, install_dir: get_option('datadir') / 'bash-completion/completions')

# These stand side by side as in the source, so that the docs' links and commands work there too.
data_dir = get_option('datadir') / 'profsim'
install_subdir('../../docs', install_dir: data_dir, exclude_files: 'build-lessons.sh')
install_subdir('../../scenarios', install_dir: data_dir)
install_subdir('../adapters/gallery', install_dir: data_dir / 'harness/adapters')
schema = custom_target('schema', output: 'scenario.schema.json', capture: true,
  command: executable('print_schema', 'schema.c', c_args: host_args, dependencies: harness_dep),
  install: true, install_dir: data_dir)

# What a test must have built before it installs.
installed_targets = [libprofsim, profcore, profreport, profsymbols, manual, completion, schema]
alias_target('installable', installed_targets, profsim_exe)
