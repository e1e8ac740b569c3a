harness_sources += files('code.c', 'field.c', 'v8log.c')
