# A target is NAME_fuzzer.c, with its seeds in the folder NAME. Every build runs it on seeded
# mutations of those; -Dfuzzers=true also links it with libFuzzer, as NAME_fuzzer.
foreach name : ['v8_log']
  test('mutate-' + name, executable(name + '_mutations', name + '_fuzzer.c', 'mutate.c',
      c_args: host_args, dependencies: harness_dep),
    args: meson.current_source_dir() / name, suite: 'fuzz', timeout: 120)
  if get_option('fuzzers')
    executable(name + '_fuzzer', name + '_fuzzer.c', link_args: '-fsanitize=fuzzer',
      dependencies: harness_dep)
  endif
endforeach
