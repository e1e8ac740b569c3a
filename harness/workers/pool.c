#include "workers/pool.h"

#include "sim/os.h"
#include "workers/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    LOG_BYTES_MAX = 1 << 20,
    /* Finished jobs wait in memory for their turn, so the workers may not run far ahead. */
    JOBS_AHEAD_MAX = 4096,
    WAKE_MS = 100,
};

enum channel {
    REPLY,
    LOG,
    CHANNEL_COUNT
};

struct job {
    pid_t pid;              /* 0 unless it is running */
    int fds[CHANNEL_COUNT]; /* -1 once closed */
    uint64_t used_ns;
    struct pool_result result;
};

struct progress {
    const struct pool *pool;
    struct job *jobs; /* a ring */
    size_t ring_size, worker_count;
    size_t wanted, started, collected;
    SIM_ARRAY(struct job *) running;
    struct pollfd *polled;
};

size_t pool_cpu_count(void)
{
    cpu_set_t cpus;

    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
}

uint64_t pool_now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void close_channel(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void close_channels(int *fds)
{
    close_channel(&fds[REPLY]);
    close_channel(&fds[LOG]);
}

/* ---- In the worker ---- */

static void die_with(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
}

static _Noreturn void be_worker(const struct pool *pool, size_t job, pid_t parent, const int *fds)
{
    struct sim_text reply = {0};

    die_with(parent);
    if (!pool->share_output) {
        dup2(fds[LOG], STDOUT_FILENO);
        dup2(fds[LOG], STDERR_FILENO);
    }
    pool->work(pool->data, job, &reply);
    fflush(stdout);

    /* One more byte, so that a job which called exit(0) is not taken for one with no reply. */
    sim_text_add(&reply, ".");
    FILE *channel = fdopen(fds[REPLY], "w");
    _exit(!channel || fwrite(reply.items, reply.count, 1, channel) != 1 || fclose(channel) != 0);
}

/* ---- In the parent ---- */

static bool open_channel(int *reader, int *writer)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *reader = ends[0];
    *writer = ends[1];
    return true;
}

/* Returns false if the system has no room for the job until another one ends. */
static bool start_job(struct progress *progress)
{
    struct job *job = &progress->jobs[progress->started % progress->ring_size];
    int writers[CHANNEL_COUNT] = {-1, -1};
    pid_t parent = getpid(), pid = -1;

    sim_text_free(&job->result.how); /* of an earlier try */
    *job = (struct job){.fds = {-1, -1}};
    fflush(NULL);
    if (open_channel(&job->fds[REPLY], &writers[REPLY]) &&
        open_channel(&job->fds[LOG], &writers[LOG]))
        pid = fork();
    if (pid == 0) {
        close_channels(job->fds);
        SIM_EACH (other, progress->running)
            close_channels((*other)->fds);
        be_worker(progress->pool, progress->started, parent, writers);
    }
    if (pid < 0) {
        job->result = (struct pool_result){.end = POOL_NOT_RUN, .code = errno};
        sim_text_printf(&job->result.how, "could not be started: %s", strerror(errno));
        close_channels(job->fds);
    } else {
        job->pid = pid;
        *SIM_PUSH(progress->running) = job;
    }
    close_channels(writers);
    return pid > 0 || progress->running.count == 0;
}

static void read_channel(struct job *job, enum channel channel)
{
    struct sim_text *text = channel == REPLY ? &job->result.reply : &job->result.log;
    char bytes[16384];
    ssize_t count = read(job->fds[channel], bytes, sizeof bytes);

    if (count == 0 || (count < 0 && errno != EINTR))
        close_channel(&job->fds[channel]);
    else if (count > 0 && (channel == REPLY || text->count < LOG_BYTES_MAX))
        sim_text_append(text, bytes, (size_t)count);
}

static void reap(const struct pool *pool, struct job *job, bool by_force)
{
    struct pool_result *result = &job->result;
    int status = 0;

    if (by_force)
        kill(job->pid, SIGKILL);
    while (waitpid(job->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close_channels(job->fds);
    job->pid = 0;

    if (by_force) {
        result->end = POOL_TIMED_OUT;
        sim_text_printf(&result->how, "took longer than the --timeout of %s",
                        sim_duration(pool->timeout_ns).text);
    } else if (WIFSIGNALED(status)) {
        result->end = POOL_DIED;
        sim_text_printf(&result->how, "was killed by signal %d (%s)", WTERMSIG(status),
                        strsignal(WTERMSIG(status)));
    } else if (status != 0 || result->reply.count == 0) {
        result->end = POOL_DIED;
        sim_text_printf(&result->how, "ended abnormally, with status %d", WEXITSTATUS(status));
    } else {
        result->reply.items[--result->reply.count] = '\0';
    }
}

/* Returns the time spent. Waits are short, so that a long one, which means that the whole command
 * was suspended, need not count against the jobs. */
static uint64_t wait_for_output(struct progress *progress)
{
    const uint64_t most_ns = UINT64_C(2000000) * WAKE_MS;
    size_t count = progress->running.count * CHANNEL_COUNT;
    uint64_t start_ns = pool_now_ns();

    for (size_t i = 0; i < count; i++) {
        int fd = progress->running.items[i / CHANNEL_COUNT]->fds[i % CHANNEL_COUNT];

        progress->polled[i] = (struct pollfd){.fd = fd, .events = POLLIN};
    }
    poll(progress->polled, count, WAKE_MS);
    for (size_t i = 0; i < count; i++)
        if (progress->polled[i].revents)
            read_channel(progress->running.items[i / CHANNEL_COUNT], i % CHANNEL_COUNT);

    uint64_t spent_ns = pool_now_ns() - start_ns;
    return SIM_MIN(spent_ns, most_ns);
}

static void tend_workers(struct progress *progress)
{
    uint64_t spent_ns = wait_for_output(progress), timeout_ns = progress->pool->timeout_ns;
    size_t kept = 0;

    for (size_t i = 0; i < progress->running.count; i++) {
        struct job *job = progress->running.items[i];
        bool ended = job->fds[REPLY] < 0 && job->fds[LOG] < 0;

        job->used_ns += spent_ns;
        if (ended || (timeout_ns && job->used_ns > timeout_ns))
            reap(progress->pool, job, !ended);
        else
            progress->running.items[kept++] = job;
    }
    progress->running.count = kept;
}

static void free_result(struct pool_result *result)
{
    sim_text_free(&result->reply);
    sim_text_free(&result->log);
    sim_text_free(&result->how);
}

/* Returns false if the owner wants no more. */
static bool collect_finished(struct progress *progress)
{
    bool wanted = true;

    while (wanted && progress->collected < progress->started) {
        struct job *job = &progress->jobs[progress->collected % progress->ring_size];

        if (job->pid)
            break;
        wanted = progress->pool->collect(progress->pool->data, progress->collected++, &job->result);
        free_result(&job->result);
    }
    return wanted;
}

static bool may_start(const struct progress *progress)
{
    return progress->started < progress->wanted &&
           progress->started - progress->collected < progress->ring_size &&
           progress->running.count < progress->worker_count;
}

void pool_run(const struct pool *pool)
{
    struct progress progress = {
        .pool = pool,
        .wanted = pool->job_count,
        .ring_size = SIM_MIN(pool->job_count, JOBS_AHEAD_MAX),
        .worker_count = pool->worker_count ? pool->worker_count : pool_cpu_count(),
    };

    /* If it was inherited as ignored, there would be no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    if (!sim_has_tool())
        sim_os_prepare(0); /* once, and not in every worker */
    progress.jobs = sim_alloc(progress.ring_size, sizeof *progress.jobs);
    progress.polled = sim_alloc(progress.ring_size * CHANNEL_COUNT, sizeof *progress.polled);
    do {
        if (pool->is_closed && pool->is_closed(pool->data))
            progress.wanted = progress.started;
        while (may_start(&progress) && start_job(&progress))
            progress.started++;
        if (progress.running.count > 0)
            tend_workers(&progress);
        if (pool->on_wait)
            pool->on_wait(pool->data);
    } while (collect_finished(&progress) && progress.collected < progress.wanted);

    SIM_EACH (job, progress.running)
        reap(pool, *job, true);
    for (size_t i = 0; i < progress.ring_size; i++)
        free_result(&progress.jobs[i].result);
    free(progress.running.items);
    free(progress.polled);
    free(progress.jobs);
}

bool pool_call_forked(void (*work)(void *data), void *data)
{
    pid_t parent = getpid();
    int status = 0;

    signal(SIGCHLD, SIG_DFL);

    pid_t pid = fork();
    if (pid < 0)
        sim_out_of_memory();
    if (pid == 0) {
        die_with(parent);
        work(data);
        _exit(0);
    }
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

void *pool_share(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (pages == MAP_FAILED)
        sim_out_of_memory();
    return pages;
}

void pool_describe_loss(struct sim_text *out, const struct pool_result *result, const char *path,
                        const char *what, const char *repeat_command)
{
    file_error(out, path, "%s %s", what, result->how.items);
    sim_text_printf(out, "  to repeat: %s\n", repeat_command);
}
