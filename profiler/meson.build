profcore_include = include_directories('include')

profcore_sources = files(
  'src/array.c',
  'src/attach.c',
  'src/call_tree.c',
  'src/capture.c',
  'src/clients.c',
  'src/code_events.c',
  'src/code_map.c',
  'src/code_queue.c',
  'src/code_space.c',
  'src/code_tables.c',
  'src/drain.c',
  'src/fork.c',
  'src/frame_rules.c',
  'src/functions.c',
  'src/handler.c',
  'src/hash_table.c',
  'src/isolate.c',
  'src/marks.c',
  'src/names.c',
  'src/natives.c',
  'src/own_samples.c',
  'src/profile.c',
  'src/reason.c',
  'src/replay.c',
  'src/resolver.c',
  'src/sample_list.c',
  'src/sampler.c',
  'src/thread.c',
  'src/thread_table.c',
  'src/tick_ring.c',
  'src/tree_node.c',
  'src/valid.c',
  'src/walker.c',
)

profcore = library('profcore', profcore_sources,
  include_directories: profcore_include,
  dependencies: [threads_dep, rt_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true)

install_headers('include/profcore.h')
import('pkgconfig').generate(profcore, description: 'A sampling profiler for virtual machines')

profcore_dep = declare_dependency(link_with: profcore, include_directories: profcore_include,
  dependencies: threads_dep)
meson.override_dependency('profcore', profcore_dep)

# The first release built the JIT host as profiler/example/jit_host, and this link keeps that path.
# An older build folder has a folder of that name, which must go first.
released_example_path = custom_target(output: 'example',
  command: ['sh', '-c', 'rm -rf "$0" && ln -s examples/jit "$0"', '@OUTPUT@'])

if cunit_dep.found()
  subdir('tests')
endif
