harness_sources += files('story.c', 'verdict.c', 'witness.c')
