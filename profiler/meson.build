profcore_include = include_directories('include')
