harness_sources += files(
  'options.c',
  'output.c',
  'program.c',
  'spool.c',
  'subject.c',
  'titles.c',
  'violation.c',
)
