sim_include = include_directories('include')

subdir('base')
subdir('os')
subdir('scenario')
subdir('vm')

if cunit_dep.found()
  subdir('tests')
endif
