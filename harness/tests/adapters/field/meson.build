# Faults that real profilers have had. NAME.c is a profiler with the fault, and
# scenarios/field/NAME.yaml provokes it. Each row has the check that must fire, or `crash`, and then
# the command with its options.
field_faults = {
  '28-restarted-fork': ['livelock', 'run'],
  '29-wrong-state': ['wrong-sample', 'run'],
  '30-finalizer': ['crash', 'run'],
  '31-libc-locks': ['deadlock', 'run'],
  '32-clock-step': ['wrong-sample', 'run'],
  '33-bad-unwind-table': ['wrong-sample', 'sweep'],
  '34-half-pushed-frame': ['wrong-sample', 'sweep'],
  '35-second-stack': ['crash', 'run'],
  '36-fork-during-update': ['deadlock', 'hunt', '--runs', '200', '--shrink-time', '1'],
  '37-first-use-of-tls': ['deadlock', 'run'],
}
field_library = shared_module('field_library', 'library.c')

foreach name, row : field_faults
  test('field-' + name, bash,
    args: [files('field_test.sh'),
      executable(name, name + '.c', c_args: guest_args, dependencies: harness_dep),
      meson.project_source_root() / 'scenarios/field' / name + '.yaml', row],
    env: {'FIELD_LIBRARY': field_library.full_path()}, depends: field_library,
    suite: 'field', timeout: 120)
endforeach
