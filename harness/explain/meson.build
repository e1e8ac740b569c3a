harness_sources += files('pending.c', 'story.c', 'verdict.c', 'witness.c')
