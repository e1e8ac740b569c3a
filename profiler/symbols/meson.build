profsymbols = library('profsymbols', 'eh_frame.c', 'elf_file.c', 'infer.c', 'process.c', 'x86_64.c',
  include_directories: profcore_include,
  dependencies: cc.find_library('dl', required: false),
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true)

install_headers('../include/profsymbols.h')
import('pkgconfig').generate(profsymbols, description: 'Names and frame rules for profcore')

profsymbols_dep = declare_dependency(link_with: profsymbols, include_directories: profcore_include)
meson.override_dependency('profsymbols', profsymbols_dep)

if cunit_dep.found()
  test('profsymbols', executable('symbols_test', 'symbols_test.c',
    dependencies: [profsymbols_dep, suite_dep]), suite: 'profiler')
endif
