harness_sources += files('guard.c', 'heap.c', 'interrupt.c', 'pool.c', 'progress.c',
  'sanitizers.c', 'source_lines.c')
