harness_sources += files(
  'check_command.c',
  'command.c',
  'compare_command.c',
  'format_html.c',
  'format_json.c',
  'format_text.c',
  'format_trace.c',
  'format_v8log.c',
  'formats.c',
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
  'subject.c',
  'sweep_apart.c',
  'sweep_command.c',
  'titles.c',
  'view_events.c',
  'view_explain.c',
  'view_profile.c',
  'violation.c',
)

version_header = configuration_data()
version_header.set_quoted('PROFSIM_VERSION', meson.project_version())
configure_file(output: 'version.h', configuration: version_header)
