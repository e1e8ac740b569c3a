harness_sources += files('document.c', 'kept_ticks.c', 'thinning.c', 'tick_json.c', 'timeline.c',
  'watch.c')
harness_sources += page_source
