harness_sources += files('shares.c', 'survey.c')
