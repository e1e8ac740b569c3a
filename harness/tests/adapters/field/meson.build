# Faults that real profilers have had. NAME.c is a profiler with the fault, and
# scenarios/field/NAME.yaml provokes it. Each row has the check that must fire, or `crash`, and then
# the command with its options.
field_faults = {
  '29-wrong-state': ['wrong-sample', 'run'],
  '33-bad-unwind-table': ['wrong-sample', 'sweep'],
}

foreach name, row : field_faults
  test('field-' + name, bash,
    args: [files('field_test.sh'),
      executable(name, name + '.c', c_args: guest_args, dependencies: harness_dep),
      meson.project_source_root() / 'scenarios/field' / name + '.yaml', row],
    suite: 'field', timeout: 120)
endforeach
