self_profile = executable('self_profile', 'self_profile.c', dependencies: profcore_dep)

# ThreadSanitizer holds a signal back until a safe point, by when its registers are stale.
if not get_option('b_sanitize').contains('thread')
  test('self_profile', self_profile, suite: 'profiler')
endif
