harness_sources += files(
  'accounting.c',
  'checks.c',
  'handler.c',
  'ignored_signal.c',
  'leftovers.c',
  'process.c',
  'profile_total.c',
  'silence.c',
  'wrong_sample.c',
)
