# In the order in which they run: a module's constants may use only those above it.
page_modules = files('dom.js', 'format.js', 'functions.js', 'address.js', 'tree.js', 'search.js',
  'flame.js', 'statistics.js', 'shares.js', 'recording.js', 'verdicts.js', 'viewport.js',
  'paint.js', 'timeline.js', 'machine.js', 'source.js', 'tick.js', 'run.js', 'golden.js',
  'failure.js', 'lanes.js', 'lesson.js', 'main.js')

page_source = custom_target('page', output: 'page.c',
  input: [files('page.html', 'page.css'), page_modules], capture: true,
  command: [find_program('bash'), files('embed.sh'), '@INPUT@'])
