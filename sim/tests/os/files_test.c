/* What the conformance tests cannot say of descriptors and /proc: exact times, endings, and what
 * one run leaves to the next. */
#include "rig.h"
#include "sim/memory.h"
#include "suite.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room);
int __poll_chk(struct pollfd *fds, nfds_t count, int ms, size_t room);
int __open_2(const char *path, int flags);

static const struct sim_os_config plain;
static int ends[2], counter, copy, timer, set;
static uint64_t word;
static char text[1024];
static volatile long sink;

static void assert_ends(void (*guest)(void), enum sim_os_event_kind kind, const char *words)
{
    rig_run_guest(plain, guest);
    if (!strstr(rig.texts[kind], words))
        printf("\n'%s' lacks '%s'", rig.texts[kind], words);
    CU_ASSERT(!rig.result.finished && strstr(rig.texts[kind], words));
}

static int watch(int fd)
{
    int made = epoll_create1(0);

    epoll_ctl(made, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN, {.u64 = 0xabc}});
    return made;
}

static void wait_for_periods(void)
{
    int fd = timerfd_create(CLOCK_MONOTONIC, 0);
    struct itimerspec setting = {{0, 2 * MS}, {0, 3 * MS}};

    timerfd_settime(fd, 0, &setting, NULL);
    CU_ASSERT(poll(&(struct pollfd){fd, POLLIN, 0}, 1, 1) == 0 && sim_now() == 1 * MS);
    CU_ASSERT(read(fd, &word, 8) == 8 && word == 1 && sim_now() == 3 * MS);
    usleep(6500);
    CU_ASSERT(timerfd_gettime(fd, &setting) == 0 && setting.it_value.tv_nsec == 1500 * US);
    CU_ASSERT(read(fd, &word, 8) == 8 && word == 3); /* at 5, 7 and 9 */
    CU_ASSERT(read(fd, &word, 8) == 8 && word == 1 && sim_now() == 11 * MS);
    sink = dup(fd);
}

static void waits_take_exactly_their_time(void)
{
    rig_run_guest(plain, wait_for_periods);
    CU_ASSERT(rig.result.finished && rig.result.timers_left == 1);
}

/* ---- Endings ---- */

static void *close_reader(void *unused)
{
    close(ends[0]);
    return unused;
}

/* In Linux, closing a descriptor does not wake whoever waits on it. */
static void close_meanwhile(void)
{
    sink = pipe(ends);
    pthread_create(&(pthread_t){0}, NULL, close_reader, NULL);
}

static void read_for_ever(void)
{
    close_meanwhile();
    syscall(SYS_read, ends[0], text, 1L); /* ThreadSanitizer would report libc's as a race. */
}

static void poll_for_ever(void)
{
    close_meanwhile();
    poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1);
}

static void a_deadlock_names_the_call(void)
{
    assert_ends(read_for_ever, SIM_DEADLOCK, "'main' waits in read");
    assert_ends(poll_for_ever, SIM_DEADLOCK, "'main' waits in poll");
}

static void read_foreign(void)
{
    sink = read(ends[0], text, 1);
}

static void poll_foreign(void)
{
    CU_ASSERT_EQUAL(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 0), 0);
    poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 1);
}

static void epoll_foreign(void)
{
    epoll_wait(watch(watch(ends[0])), &(struct epoll_event){0}, 1, -1);
}

static void fill_foreign(void)
{
    while (write(ends[0], text, sizeof text) > 0)
        continue;
}

static void a_wait_for_the_outside_is_refused(void)
{
    CU_ASSERT_FATAL(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    assert_ends(read_foreign, SIM_UNMODELLED, "called read to wait for a terminal, a socket");
    assert_ends(poll_foreign, SIM_UNMODELLED, "called poll to wait");
    assert_ends(epoll_foreign, SIM_UNMODELLED, "called epoll_wait to wait");
    assert_ends(fill_foreign, SIM_UNMODELLED, "called write to wait");
    CU_ASSERT_EQUAL(write(ends[1], "x", 1), 1);
    rig_run_guest(plain, read_foreign);
    CU_ASSERT(rig.result.finished && text[0] == 'x');
    close(ends[0]);
    close(ends[1]);
}

/* Runs a function in a fork, and returns its status. */
static int fork_for(void (*function)(void))
{
    int status = -1;
    pid_t child = fork();

    if (child == 0) {
        unsigned failures = CU_get_number_of_failures();

        function();
        _exit(CU_get_number_of_failures() != failures);
    }
    waitpid(child, &status, 0);
    return status;
}

static void read_inherited(void)
{
    close(ends[1]);
    assert_ends(read_foreign, SIM_UNMODELLED, "called read to wait");
}

static void an_inherited_pipe_is_outside(void)
{
    CU_ASSERT(pipe(ends) == 0 && fork_for(read_inherited) == 0);
    close(ends[0]);
    close(ends[1]);
}

static void open_text(void)
{
    sink = !fopen(text, "r");
}

static void stream_a_pipe(void)
{
    sink = pipe(ends) + !fdopen(ends[0], "r");
}

static void read_old_timer(void)
{
    sink = read(timer, &word, 8);
}

static void a_timeout_from_before_the_run_is_refused(void)
{
    timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = 100}, NULL);
    assert_ends(read_old_timer, SIM_UNMODELLED, "one-shot timerfd that was set before the run");
    close(timer);
}

static void the_real_time_and_load_are_refused(void)
{
    static const char *const paths[] = {"/proc/uptime",       "/proc/stat",
                                        "/proc/loadavg",      "/proc/thread-self/schedstat",
                                        "/proc/pressure/cpu", "/proc/self/../1/stat"};

    for (size_t i = 0; i < SIM_COUNT(paths); i++) {
        snprintf(text, sizeof text, "%s", paths[i]);
        assert_ends(open_text, SIM_UNMODELLED, paths[i]);
    }
    assert_ends(stream_a_pipe, SIM_UNMODELLED, "fdopen on a pipe");
}

static void open_fifo(void)
{
    close(open(text, O_RDONLY | O_NONBLOCK));
    sink = open(text, O_WRONLY);
}

/* The locks of two open files conflict, even within a process. */
static void lock_twice(void)
{
    struct flock lock = {.l_type = F_WRLCK};

    CU_ASSERT_EQUAL(fcntl(ends[0], F_OFD_SETLKW, &lock), 0);
    fcntl(ends[1], F_SETLKW, &lock);
}

static void a_wait_for_a_fifo_or_a_file_lock_is_refused(void)
{
    char scratch[] = P_tmpdir "/profsim-files-XXXXXX";

    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(scratch));
    snprintf(text, sizeof text, "%s/file", scratch);
    CU_ASSERT_FATAL(mkfifo(text, 0600) == 0);
    assert_ends(open_fifo, SIM_UNMODELLED, "called open to wait for the other end of");
    unlink(text);

    ends[0] = open(text, O_RDWR | O_CREAT | O_EXCL, 0600);
    ends[1] = open(text, O_RDWR);
    unlink(text);
    rmdir(scratch);
    assert_ends(lock_twice, SIM_UNMODELLED, "called fcntl to wait for a lock");
    close(ends[0]);
    close(ends[1]);
}

static void overflow(void)
{
    if (word == 0)
        sink = __read_chk(-1, text, 2, 1);
    else if (word == 1)
        __poll_chk(&(struct pollfd){.fd = -1}, 1, 0, 4);
    else
        __open_2("/no/such", O_CREAT);
}

static void overflow_quietly(void)
{
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    rig_run_guest(plain, overflow);
}

static void the_fortified_forms_still_abort(void)
{
    for (word = 0; word < 3; word++)
        CU_ASSERT_EQUAL(WTERMSIG(fork_for(overflow_quietly)), SIGABRT);
}

/* ---- Handlers and points ---- */

static void (*action)(void);
static DIR *folder;
static FILE *stream;

static void handle(int signal)
{
    (void)signal;
    action();
}

static void act_in_handler(void)
{
    rig_handle(handle);
    GUEST(folder = opendir("/proc/self/task"); raise(SIGPROF); closedir(folder));
}

static void notify(void)
{
    int fd = eventfd(0, 0);

    CU_ASSERT(pipe(ends) == 0 && write(ends[1], "a", 1) == 1 && eventfd_write(fd, 1) == 0);
    CU_ASSERT(read(ends[0], text, 1) == 1 && poll(NULL, 0, 0) == 0);
    close(open("/proc/thread-self/stat", O_RDONLY));
    close(fd), close(ends[0]), close(ends[1]);
}

static void wait_a_little(void)
{
    poll(NULL, 0, 1);
}

static void list_again(void)
{
    rewinddir(folder);
    sink = !readdir(folder) + telldir(folder);
    stream = fopen("/proc/self/comm", "r");
    fclose(stream);
}

static void a_handler_may_do_all_but_wait_and_use_streams(void)
{
    static const struct {
        void (*action)(void);
        uint64_t reports;
        const char *last;
    } cases[] = {{notify, 0, ""}, {wait_a_little, 1, "poll"}, {list_again, 5, "fclose"}};

    for (size_t i = 0; i < SIM_COUNT(cases); i++) {
        action = cases[i].action;
        rig_run(plain, act_in_handler);
        CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_LOCKED], cases[i].reports);
        CU_ASSERT_STRING_EQUAL(rig.texts[SIM_HANDLER_LOCKED], cases[i].last);
        CU_ASSERT_EQUAL(rig.counts[SIM_HANDLER_ALLOCATED] + rig.counts[SIM_HANDLER_UNSAFE], 0);
    }
}

static void use_ordinary_files(void)
{
    int fd = memfd_create("test", 0), other = open("/proc/self/maps", O_RDONLY);

    CU_ASSERT(write(fd, "a", 1) == 1 && read(other, text, 1) == 1);
    CU_ASSERT(write(STDERR_FILENO, "", 0) == 0 && close(dup(fd)) == 0);
    close(fd), close(other);
}

static void ordinary_files_are_no_points(void)
{
    int points = 0;

    rig_run_guest((struct sim_os_config){.choose = rig_count_calls, .chooser = &points},
                  use_ordinary_files);
    CU_ASSERT_EQUAL(points, 0);
}

/* ---- From run to run ---- */

static void use_up_what_main_made(void)
{
    struct epoll_event event;
    int threads = 0;

    CU_ASSERT(epoll_wait(set, &event, 1, 0) == 1 && event.data.u64 == 0xabc);
    CU_ASSERT(read(ends[0], text, 9) == 2 && memcmp(text, "ab", 2) == 0);
    CU_ASSERT(read(ends[0], text, 9) == -1 && errno == EAGAIN);
    CU_ASSERT_EQUAL(epoll_wait(set, &event, 1, 0), 0);
    CU_ASSERT(close(ends[1]) == 0 && read(ends[0], text, 9) == 0);

    for (int i = 0; i < 17; i++)
        CU_ASSERT(eventfd_read(i % 2 ? copy : counter, &word) == 0 && word == 1);
    CU_ASSERT_EQUAL(poll(&(struct pollfd){copy, POLLIN, 0}, 1, 1), 0);
    CU_ASSERT(read(timer, &word, 8) == 8 && word == 1 && sim_now() == 5 * MS);

    for (const struct dirent *entry; (entry = readdir(folder));)
        threads += strtol(entry->d_name, NULL, 10) == gettid();
    CU_ASSERT_EQUAL(threads, 1);
}

static void run_once(void)
{
    rig_run_guest(plain, use_up_what_main_made);
    CU_ASSERT(rig.result.finished && rig.result.timers_left == 0);
}

static void each_run_starts_from_what_main_made(void)
{
    int bystander = eventfd(17, EFD_SEMAPHORE);

    CU_ASSERT(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], "ab", 2) == 2);
    set = watch(ends[0]);
    copy = dup(counter = eventfd(17, EFD_SEMAPHORE));
    timer = timerfd_create(CLOCK_MONOTONIC, 0);
    timerfd_settime(timer, 0, &(struct itimerspec){{0, 5 * MS}, {0, 5 * MS}}, NULL);
    folder = opendir("/proc/self/task");

    CU_ASSERT(fork_for(run_once) == 0 && fork_for(run_once) == 0);
    run_once();
    run_once();
    closedir(folder);

    int fds[] = {ends[0], ends[1], set, copy, counter, timer, bystander};
    for (size_t i = 0; i < SIM_COUNT(fds); i++)
        CU_ASSERT_EQUAL(close(fds[i]), 0);
}

static int count_open(void)
{
    int count = 0;

    for (int fd = 0; fd < 1024; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static void *wait_for_ever(void *unused)
{
    poll(&(struct pollfd){timerfd_create(CLOCK_MONOTONIC, 0), POLLIN, 0}, 1, -1);
    return unused;
}

static void leave_one_of_each(void)
{
    sink = pipe(ends) + watch(eventfd(0, 0)) + dup(STDIN_FILENO) + open("/dev/null", O_RDONLY);
    sink = !fopen("/dev/null", "w") + !fopen("/proc/self/stat", "r") + !opendir("/proc/self/task");
    pthread_create(&(pthread_t){0}, NULL, wait_for_ever, NULL);
}

static void what_runs_leave_open_does_not_pile_up(void)
{
    int before = count_open();

    for (int i = 0; i < 50; i++)
        rig_run_guest(plain, leave_one_of_each);
    CU_ASSERT(rig.result.finished && count_open() <= before + 16);
}

static void probe(void)
{
    static int kept[2];

    if (!kept[0])
        CU_ASSERT_EQUAL(pipe(kept), 0);
    CU_ASSERT(write(kept[1], "a", 1) == 1 && read(kept[0], text, 2) == 1);
}

static void a_library_keeps_its_one_pipe(void)
{
    for (int i = 0; i < 3; i++)
        rig_run_guest(plain, probe);
}

static void draw(void)
{
    int fd = open("/dev/urandom", O_RDONLY);

    stream = fopen("/dev/random", "r");
    CU_ASSERT(read(fd, text, 8) == 8 && fread(text + 8, 8, 1, stream) == 1);
    close(fd), fclose(stream);
}

static void random_bytes_come_from_the_seed(void)
{
    char first[16];

    rig_run_guest(plain, draw);
    memcpy(first, text, sizeof first);
    rig_run_guest(plain, draw);
    CU_ASSERT_EQUAL(memcmp(first, text, sizeof first), 0);
    rig_run_guest((struct sim_os_config){.seed = 1}, draw);
    CU_ASSERT(memcmp(first, text, 8) != 0 && memcmp(first + 8, text + 8, 8) != 0);
}

static void work(void)
{
    sim_spend(50 * MS);
}

static void look_at_worker(void)
{
    struct sim_thread *worker = rig_spawn("worker", work);

    sim_sleep(35 * MS);
    GUEST(int fd = open("/proc/self/task/5000001/stat", O_RDONLY);
          text[read(fd, text, sizeof text - 1)] = '\0'; close(fd));
    sim_thread_join(worker);
}

static void a_thread_that_works_is_running(void)
{
    rig_run(plain, look_at_worker);
    /* utime is 3 hundredths of a second. */
    CU_ASSERT(strstr(text, "5000001 (worker) R ") && strstr(text, " -1 0 0 0 0 0 3 0 0 0 20 0 2 "));
}

SUITE(TEST(a_library_keeps_its_one_pipe), TEST(waits_take_exactly_their_time),
      TEST(a_deadlock_names_the_call), TEST(a_wait_for_the_outside_is_refused),
      TEST(an_inherited_pipe_is_outside), TEST(a_wait_for_a_fifo_or_a_file_lock_is_refused),
      TEST(the_real_time_and_load_are_refused), TEST(a_timeout_from_before_the_run_is_refused),
      TEST(the_fortified_forms_still_abort), TEST(a_handler_may_do_all_but_wait_and_use_streams),
      TEST(ordinary_files_are_no_points), TEST(each_run_starts_from_what_main_made),
      TEST(what_runs_leave_open_does_not_pile_up), TEST(random_bytes_come_from_the_seed),
      TEST(a_thread_that_works_is_running))
