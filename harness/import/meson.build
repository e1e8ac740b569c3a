import_sources = files(
  'code.c',
  'deopts.c',
  'escapes.c',
  'import.c',
  'lines.c',
  'names.c',
  'scripts.c',
  'source_info.c',
  'ticks.c',
)
harness_sources += import_sources
