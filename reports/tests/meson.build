foreach name, link_args : {
  'model': [],
  'from_core': [],
  'read': ['-pthread'],
  'write': [],
  'json': [],
  'no_memory': ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'],
}
  test(name,
    executable(name + '_test', name + '_test.c',
      c_args: host_args, link_args: link_args, dependencies: [suite_dep, report_dep]),
    suite: 'reports')
endforeach

test('library', executable('library_test', 'library_test.c',
  dependencies: [suite_dep, profreport_dep, zlib_dep]),
  suite: 'reports')
