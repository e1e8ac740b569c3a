harness_sources += files(
  'check_command.c',
  'check_suite.c',
  'command.c',
  'compare_command.c',
  'hunt_command.c',
  'hunt_failure.c',
  'import_command.c',
  'options.c',
  'output.c',
  'program.c',
  'replay.c',
  'run_command.c',
  'seeds.c',
  'spool.c',
  'sweep_command.c',
  'view_events.c',
  'view_explain.c',
  'view_profile.c',
)

version_header = configuration_data()
version_header.set_quoted('PROFSIM_VERSION', meson.project_version())
configure_file(output: 'version.h', configuration: version_header)
