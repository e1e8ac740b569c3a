harness_sources += files('events.c', 'trace.c')
