harness_sources += files('guard.c', 'interrupt.c', 'pool.c', 'progress.c')
