# Calls that would block for real, or escape the simulation. Each ends the run and says so.
unmodelled_calls = '''
  pthread_cancel __pthread_register_cancel pthread_tryjoin_np pthread_timedjoin_np
  pthread_clockjoin_np pthread_setschedparam pthread_getschedparam pthread_setschedprio
  pthread_setaffinity_np pthread_getaffinity_np
  pthread_rwlock_rdlock pthread_rwlock_tryrdlock pthread_rwlock_timedrdlock
  pthread_rwlock_clockrdlock pthread_rwlock_wrlock pthread_rwlock_trywrlock
  pthread_rwlock_timedwrlock pthread_rwlock_clockwrlock
  pthread_barrier_wait pthread_spin_lock pthread_spin_trylock sem_open
  thrd_create thrd_sleep thrd_yield mtx_lock mtx_timedlock cnd_wait cnd_timedwait
  sigwait sigwaitinfo sigtimedwait sigsuspend pause siglongjmp signalfd
  sigqueue pthread_sigqueue killpg alarm ualarm timerfd_create
  clock clock_getcpuclockid timespec_get select pselect poll ppoll epoll_wait epoll_pwait fork
'''.split()

# Each has a __wrap_ function in posix/.
wrapped_calls = unmodelled_calls + '''
  __errno_location getpid gettid sched_yield
  pthread_create pthread_join pthread_detach pthread_exit pthread_self pthread_setname_np
  pthread_getname_np pthread_getattr_np pthread_once
  pthread_key_create pthread_key_delete pthread_getspecific pthread_setspecific
  pthread_mutex_init pthread_mutex_destroy pthread_mutex_lock pthread_mutex_trylock
  pthread_mutex_timedlock pthread_mutex_clocklock pthread_mutex_unlock
  pthread_cond_init pthread_cond_destroy pthread_cond_wait pthread_cond_timedwait
  pthread_cond_clockwait pthread_cond_signal pthread_cond_broadcast
  sem_init sem_destroy sem_post sem_wait sem_trywait sem_timedwait sem_clockwait sem_getvalue
  clock_gettime clock_getres pthread_getcpuclockid gettimeofday time
  nanosleep clock_nanosleep usleep sleep
  sigaction signal __sysv_signal sigprocmask pthread_sigmask sigpending pthread_kill raise kill
  setitimer getitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete
  malloc calloc realloc reallocarray free aligned_alloc posix_memalign strdup strndup
  syscall tgkill _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm
'''.split()

wrap_args = ['-Wl,--wrap=' + ',--wrap='.join(wrapped_calls)]

# DWARF 4, since addr2line misses inlined functions in clang's DWARF 5.
point_args = ['-gdwarf-4', '-fno-optimize-sibling-calls']
if get_option('block_points')
  point_args += '-fsanitize-coverage=trace-pc'
endif
guest_args = ['-include', meson.project_source_root() / 'sim/include/profsim_points.h'] + point_args

configure_file(output: 'unmodelled_calls.h',
  configuration: {'SIM_UNMODELLED_CALLS(X)': 'X(' + ') X('.join(unmodelled_calls) + ')'})

sim_os_lib = static_library('simos',
  'alarm.c', 'choice.c', 'clock.c', 'cpu_x86_64.c', 'event.c', 'fiber.c', 'heap.c', 'mode.c',
  'pages.c', 'pending.c', 'point.c', 'run.c', 'scheduler.c', 'signals.c', 'thread.c', 'timer.c',
  'wait.c',
  'posix/allocation.c', 'posix/clocks.c', 'posix/condition.c', 'posix/keys.c', 'posix/mutex.c',
  'posix/once.c', 'posix/semaphores.c', 'posix/signalling.c', 'posix/sleep.c', 'posix/stand_in.c',
  'posix/threads.c', 'posix/timers.c', 'posix/unmodelled.c',
  'posix/futex.c', 'posix/operators.c', 'posix/syscall.c',
  # The string instruction that gcc puts in place of memset would be a third of a tick's cost.
  c_args: host_args + '-fno-builtin-memset',
  include_directories: sim_include, gnu_symbol_visibility: 'hidden')

# Whole, because an archive later on the command line may be the first to call a stand-in.
sim_os_dep = declare_dependency(link_whole: sim_os_lib, link_args: wrap_args,
  dependencies: [sim_base_dep, threads_dep, rt_dep])
