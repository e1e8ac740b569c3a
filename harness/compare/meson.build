harness_sources += files('cpuprofile.c', 'distance.c', 'folded.c', 'input.c', 'weights.c')
