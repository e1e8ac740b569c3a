harness_sources += files(
  'formats.c',
  'html.c',
  'json.c',
  'text.c',
  'trace.c',
  'v8log.c',
)
