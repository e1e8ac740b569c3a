# Calls that would block for real, or escape the simulation. Each ends the run and says so.
unmodelled_calls = '''
  pthread_cancel __pthread_register_cancel sem_open
  sigset sighold sigrelse sigignore __xpg_sigpause siginterrupt sigblock sigsetmask
  bsd_signal sysv_signal ssignal gsignal signalfd killpg
  fork _Fork vfork clone daemon forkpty posix_spawn posix_spawnp system popen wordexp
  execl execle execlp execv execve execveat execvp execvpe fexecve
  wait wait3 wait4 waitid waitpid ptrace unshare setns process_vm_writev
  pidfd_open pidfd_getfd pidfd_send_signal
  accept accept4 connect recv recvfrom recvmsg recvmmsg __recv_chk __recvfrom_chk
  sendto sendmsg sendmmsg getaddrinfo getaddrinfo_a getnameinfo gethostbyname gethostbyname_r
  gethostbyname2 gethostbyname2_r gethostbyaddr gethostbyaddr_r
  flock lockf lockf64 inotify_init inotify_init1 fanotify_init getpass
  msgget msgsnd msgrcv semget semop semtimedop
  mq_open __mq_open_2 mq_send mq_timedsend mq_receive mq_timedreceive mq_notify
  aio_read aio_write aio_fsync aio_suspend lio_listio
  aio_read64 aio_write64 aio_fsync64 aio_suspend64 lio_listio64
  sysinfo getloadavg sched_rr_get_interval profil sprofil
  ftime adjtime adjtimex ntp_adjtime ntp_gettimex clock_adjtime clock_settime settimeofday
'''.split()

# Calls that are the real ones, but that a signal handler must not make, by enum sim_call_kind. With
# each stand the names that compilers and libc's headers turn it into. `err`, `error` and `warn` are
# left out, since a profiler may have a function or a variable of its own by such a name.
unsafe_calls = {
  'SIM_LOCKS': '''
    printf fprintf vprintf vfprintf wprintf fwprintf vwprintf vfwprintf perror psignal psiginfo
    __printf_chk __fprintf_chk __vprintf_chk __vfprintf_chk __wprintf_chk __fwprintf_chk
    __vwprintf_chk __vfwprintf_chk errx warnx verr verrx vwarn vwarnx error_at_line
    puts fputs putchar putc fputc fwrite putw fputws putwc fputwc putwchar
    scanf fscanf vscanf vfscanf __isoc99_scanf __isoc99_fscanf __isoc99_vscanf __isoc99_vfscanf
    fgets getchar getc fgetc ungetc fread getw fgetws getwc fgetwc
    __fgets_chk __fgetws_chk __fread_chk
    freopen freopen64 fmemopen open_memstream fopencookie tmpfile tmpfile64
    pclose fcloseall fflush setbuf setbuffer setlinebuf setvbuf
    fseek fseeko fseeko64 ftell ftello ftello64 rewind fgetpos fgetpos64 fsetpos fsetpos64
    feof ferror clearerr

    dlmopen dladdr dladdr1 dlinfo backtrace_symbols_fd

    localtime localtime_r gmtime gmtime_r ctime ctime_r mktime timelocal timegm tzset
    strftime strftime_l wcsftime strptime getdate
    setlocale newlocale duplocale freelocale iconv_open iconv_close gettext dgettext dcgettext
    strerror strerror_r __xpg_strerror_r strerror_l strsignal

    syslog vsyslog __syslog_chk __vsyslog_chk openlog closelog
    setenv unsetenv putenv clearenv atexit at_quick_exit on_exit pthread_atfork
    rand srand random srandom initstate setstate
    getpwnam getpwuid getpwnam_r getpwuid_r getgrnam getgrgid getgrnam_r getgrgid_r getlogin
  ''',
  'SIM_ALLOCATES': '''
    dprintf vdprintf __dprintf_chk __vdprintf_chk dlerror qsort qsort_r
    fdopendir glob glob64 globfree globfree64 ftw ftw64 nftw
    nftw64 regcomp regexec regfree tsearch tdelete tdestroy hcreate hdestroy freeaddrinfo
    mallinfo mallinfo2 malloc_trim malloc_stats malloc_info mallopt
  ''',
  'SIM_UNSAFE': '''
    sprintf snprintf vsprintf vsnprintf swprintf vswprintf __sprintf_chk __snprintf_chk
    __vsprintf_chk __vsnprintf_chk __swprintf_chk __vswprintf_chk
    sscanf vsscanf __isoc99_sscanf __isoc99_vsscanf
    fputs_unlocked putchar_unlocked putc_unlocked fputc_unlocked fwrite_unlocked fflush_unlocked
    fgets_unlocked getchar_unlocked getc_unlocked fgetc_unlocked fread_unlocked __overflow __uflow
    __fgets_unlocked_chk __fread_unlocked_chk
    getenv secure_getenv strtok asctime localeconv mblen mbtowc wctomb mbstowcs wcstombs
    __wctomb_chk __mbstowcs_chk __wcstombs_chk drand48 lrand48 mrand48 srand48 hsearch
  ''',
  'SIM_EXITS': 'exit quick_exit',
}
if cc.has_function('__isoc23_sscanf')
  unsafe_calls += {
    'SIM_LOCKS': unsafe_calls['SIM_LOCKS']
      + '__isoc23_scanf __isoc23_fscanf __isoc23_vscanf __isoc23_vfscanf',
    'SIM_UNSAFE': unsafe_calls['SIM_UNSAFE'] + '__isoc23_sscanf __isoc23_vsscanf',
  }
endif

# Each has a __wrap_ function.
wrapped_calls = unmodelled_calls + '''
  __errno_location syscall dlopen dlclose dlsym dlvsym flockfile ftrylockfile funlockfile
  dl_iterate_phdr _dl_find_object backtrace __register_atfork

  pthread_create pthread_detach pthread_exit pthread_self gettid sched_yield
  pthread_join pthread_tryjoin_np pthread_timedjoin_np pthread_clockjoin_np
  pthread_setname_np pthread_getname_np pthread_getattr_np
  pthread_key_create pthread_key_delete pthread_getspecific pthread_setspecific
  pthread_once __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort
  __cxa_thread_atexit __cxa_thread_atexit_impl

  pthread_mutex_init pthread_mutex_destroy pthread_mutex_lock pthread_mutex_trylock
  pthread_mutex_timedlock pthread_mutex_clocklock pthread_mutex_unlock
  pthread_cond_init pthread_cond_destroy pthread_cond_wait pthread_cond_timedwait
  pthread_cond_clockwait pthread_cond_signal pthread_cond_broadcast
  pthread_rwlock_init pthread_rwlock_destroy pthread_rwlock_unlock
  pthread_rwlock_rdlock pthread_rwlock_tryrdlock pthread_rwlock_timedrdlock
  pthread_rwlock_clockrdlock pthread_rwlock_wrlock pthread_rwlock_trywrlock
  pthread_rwlock_timedwrlock pthread_rwlock_clockwrlock
  pthread_spin_init pthread_spin_destroy pthread_spin_lock pthread_spin_trylock pthread_spin_unlock
  pthread_barrier_init pthread_barrier_destroy pthread_barrier_wait
  sem_init sem_destroy sem_post sem_wait sem_trywait sem_timedwait sem_clockwait sem_getvalue

  thrd_create thrd_join thrd_detach thrd_exit thrd_current thrd_sleep thrd_yield call_once
  mtx_init mtx_destroy mtx_lock mtx_trylock mtx_timedlock mtx_unlock tss_create tss_delete tss_get
  tss_set cnd_init cnd_destroy cnd_wait cnd_timedwait cnd_signal cnd_broadcast

  clock_gettime clock_getres pthread_getcpuclockid clock_getcpuclockid gettimeofday time
  timespec_get getrusage times clock nanosleep clock_nanosleep usleep sleep

  getpid getppid getpgrp getpgid getsid prctl process_vm_readv
  getrandom getentropy arc4random arc4random_buf arc4random_uniform
  pthread_setschedparam pthread_getschedparam pthread_setschedprio pthread_setaffinity_np
  pthread_getaffinity_np sched_setscheduler sched_getscheduler sched_setparam sched_getparam
  sched_setaffinity sched_getaffinity sched_getcpu getcpu setpriority getpriority nice
  sysconf get_nprocs get_nprocs_conf get_phys_pages get_avphys_pages

  sigaction signal __sysv_signal sigprocmask pthread_sigmask sigpending sigaltstack
  pthread_kill raise kill tgkill sigqueue pthread_sigqueue
  sigwait sigwaitinfo sigtimedwait sigsuspend pause
  __sigsetjmp setjmp siglongjmp longjmp _longjmp __longjmp_chk
  alarm ualarm setitimer getitimer
  timer_create timer_settime timer_gettime timer_getoverrun timer_delete

  pipe pipe2 eventfd memfd_create close dup dup2 dup3 fcntl fcntl64
  read write readv writev pread pread64 __read_chk __pread_chk __pread64_chk
  eventfd_read eventfd_write timerfd_create timerfd_settime timerfd_gettime
  poll ppoll __poll_chk __ppoll_chk select pselect
  epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2

  open open64 openat openat64 creat creat64 __open_2 __open64_2 __openat_2 __openat64_2
  stat stat64 lstat lstat64 fstatat fstatat64 access faccessat
  readlink readlinkat __readlink_chk __readlinkat_chk __realpath_chk fopen fopen64 fdopen fclose
  opendir closedir readdir readdir64 readdir_r readdir64_r rewinddir seekdir telldir
  scandir scandir64 getdents64

  malloc calloc realloc reallocarray free aligned_alloc posix_memalign strdup strndup munmap
  malloc_usable_size memalign valloc pvalloc wcsdup asprintf vasprintf __asprintf_chk __vasprintf_chk
  getline getdelim __getdelim realpath canonicalize_file_name getcwd get_current_dir_name
  backtrace_symbols __cxa_demangle _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm
'''.split()

foreach array : ['nw', 'na']
  foreach rest : ['RKSt9nothrow_t', 'St11align_val_t', 'St11align_val_tRKSt9nothrow_t']
    wrapped_calls += '_Z' + array + 'm' + rest
  endforeach
endforeach
foreach array : ['dl', 'da']
  foreach rest : ['RKSt9nothrow_t', 'St11align_val_t', 'St11align_val_tRKSt9nothrow_t',
      'mSt11align_val_t']
    wrapped_calls += '_Z' + array + 'Pv' + rest
  endforeach
endforeach

simulated_or_refused_calls = wrapped_calls
# With ThreadSanitizer linked, its atomic operations are wrapped. Otherwise they are ours.
sanitizers = get_option('b_sanitize')
if sanitizers.contains('thread')
  wrapped_calls += ['__tsan_atomic_thread_fence', '__tsan_atomic_signal_fence']
  foreach bits : ['8', '16', '32', '64', '128']
    foreach name : '''load store exchange fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_nand
        compare_exchange_val compare_exchange_strong compare_exchange_weak'''.split()
      wrapped_calls += '__tsan_atomic' + bits + '_' + name
    endforeach
  endforeach
endif

unsafe_rows = []
foreach kind, names : unsafe_calls
  wrapped_calls += names.split()
  foreach name : names.split()
    unsafe_rows += 'X(@0@, @1@)'.format(kind, name)
  endforeach
endforeach

# A library that is opened later finds the points by name.
wrap_args = ['-Wl,--wrap=' + ',--wrap='.join(wrapped_calls), '-rdynamic']

# DWARF 4, since addr2line misses inlined functions in clang's DWARF 5.
point_args = ['-gdwarf-4', '-fno-optimize-sibling-calls']
if get_option('block_points')
  point_args += '-fsanitize-coverage=trace-pc'
endif
guest_args = ['-include', meson.project_source_root() / 'sim/include/profsim_points.h'] + point_args
quick_guest_args = guest_args
# Given this way, the option instruments the code but links no runtime, with gcc and clang alike.
instruments = sanitizers in ['none', 'undefined']
if instruments
  point_args += '-Wp,-fsanitize=thread'
  guest_args += ['-Wp,-fsanitize=thread',
    cc.get_id() == 'gcc' ? '--param=tsan-instrument-func-entry-exit=0' : []]
endif

configure_file(output: 'unmodelled_calls.h',
  configuration: {'SIM_UNMODELLED_CALLS(X)': 'X(' + ') X('.join(unmodelled_calls) + ')'})
configure_file(output: 'wrapped_calls.h',
  configuration: {'SIM_WRAPPED_CALLS(X)': 'X(' + ') X('.join(wrapped_calls) + ')'})
configure_file(output: 'unsafe_calls.h',
  configuration: {'SIM_UNSAFE_CALLS(X)': ' '.join(unsafe_rows)})

system_calls = []
foreach line : run_command(cc.cmd_array(), '-E', '-dM', '-include', 'asm/unistd.h', '-x', 'c',
    '/dev/null', check: true).stdout().split('\n')
  if line.startswith('#define __NR_')
    system_calls += 'X(@0@)'.format(line.split()[1].substring(5))
  endif
endforeach
configure_file(output: 'system_calls.h',
  configuration: {'SIM_SYSTEM_CALLS(X)': ' '.join(system_calls)})

sim_os_lib = static_library('simos',
  'accesses.c', 'alarm.c', 'atomics.c', 'choice.c', 'clock.c', 'cpu_x86_64.c', 'escapes.c',
  'event.c', 'faults.c', 'fiber.c', 'fork.c', 'handler.c', 'heap.c', 'libc_locks.c', 'libraries.c', 'mode.c', 'pages.c',
  'pending.c', 'point.c', 'program.c', 'roster.c', 'run.c', 'scheduler.c', 'shadow.c', 'sharing.c', 'signals.c',
  'thread.c', 'timer.c', 'tls.c', 'unwinders.c', 'wait.c', 'weak.c',
  'posix/adoption.c', 'posix/allocation.c', 'posix/atfork.c', 'posix/barrier.c',
  'posix/c11.c', 'posix/clocks.c',
  'posix/condition.c', 'posix/descriptors.c', 'posix/entropy.c', 'posix/folders.c', 'posix/futex.c',
  'posix/jumps.c', 'posix/keys.c', 'posix/membarrier.c', 'posix/mutex.c', 'posix/once.c',
  'posix/operators.c', 'posix/other_allocators.c', 'posix/paths.c', 'posix/polling.c',
  'posix/proc.c', 'posix/process.c', 'posix/rwlock.c', 'posix/scheduling.c', 'posix/semaphores.c',
  'posix/signal_waits.c', 'posix/signalling.c', 'posix/sleep.c', 'posix/spin.c', 'posix/stand_in.c',
  'posix/syscall.c', 'posix/threads.c', 'posix/timerfd.c', 'posix/timers.c', 'posix/transfer.c',
  'posix/unmodelled.c', 'posix/unsafe.c',
  # The string instruction that gcc puts in place of memset would be a third of a tick's cost.
  # A C++ exception may pass through pthread_once.
  c_args: host_args + ['-fno-builtin-memset', '-fexceptions'],
  include_directories: sim_include, gnu_symbol_visibility: 'hidden')

# Whole, because an archive later on the command line may be the first to call a stand-in.
sim_os_dep = declare_dependency(link_whole: sim_os_lib, link_args: wrap_args,
  dependencies: [sim_base_dep, threads_dep, rt_dep])
