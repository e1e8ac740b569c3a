harness_sources += files(
  'check_command.c',
  'command.c',
  'compare_command.c',
  'hunt_command.c',
  'hunt_failure.c',
  'hunt_several.c',
  'import_command.c',
  'input.c',
  'options.c',
  'output.c',
  'pages.c',
  'review.c',
  'run_command.c',
  'seeds.c',
  'show.c',
  'suite_run.c',
  'sweep_command.c',
)

version_header = configuration_data()
version_header.set_quoted('PROFSIM_VERSION', meson.project_version())
configure_file(output: 'version.h', configuration: version_header)
