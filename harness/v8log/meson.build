harness_sources += files(
  'read/code.c',
  'read/deopts.c',
  'read/escapes.c',
  'read/import.c',
  'read/lines.c',
  'read/names.c',
  'read/scripts.c',
  'read/source_info.c',
  'read/ticks.c',
  'write/code.c',
  'write/field.c',
)
