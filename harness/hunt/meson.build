harness_sources += files(
  'batch.c', 'director.c', 'exhaustive.c', 'generate.c', 'hunt.c', 'numbered.c', 'saved.c',
  'schedule.c', 'shrink.c', 'story.c', 'story_page.c', 'strategies.c', 'summary.c')
