harness_sources += files(
  'allowed.c',
  'guard.c',
  'interrupt.c',
  'pool.c',
  'program.c',
  'progress.c',
  'sanitizers.c',
  'scratch.c',
  'snapshot.c',
  'source_lines.c',
  'subject.c',
)
