# Each target has its seeds in the folder of its name. Every build runs it on seeded mutations of
# those; -Dfuzzers=true also links it with libFuzzer, as NAME_fuzzer.
fuzz_targets = {
  'cpuprofile': ['profile_fuzzer.c', '-DEXTENSION=".cpuprofile"'],
  'folded': ['profile_fuzzer.c', '-DEXTENSION=".folded"'],
  'golden': ['golden_fuzzer.c', []],
  'pprof': ['profile_fuzzer.c', '-DEXTENSION=".pprof"'],
  'scenario': ['scenario_fuzzer.c', []],
  'token': ['token_fuzzer.c', []],
  'trace': ['profile_fuzzer.c', '-DEXTENSION=".json"'],
  'v8_log': ['v8_log_fuzzer.c', []],
}
fuzzers = []
foreach name, target : fuzz_targets
  test('mutate-' + name, executable(name + '_mutations', target[0], 'mutate.c',
      c_args: [host_args, target[1]], dependencies: harness_dep),
    args: meson.current_source_dir() / name, suite: 'fuzz', timeout: 120)
  if get_option('fuzzers')
    fuzzers += executable(name + '_fuzzer', target[0], c_args: target[1],
      link_args: '-fsanitize=fuzzer', dependencies: harness_dep)
  endif
endforeach
if get_option('fuzzers')
  alias_target('fuzzers', fuzzers)
endif
