harness_sources += files('guard.c', 'pool.c')
