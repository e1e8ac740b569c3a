#include "proc.h"

#include "clocks.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    /* The real sizes differ from run to run. */
    MAPPED_PAGES = 16384,
    RESIDENT_PAGES = 4096,
    PAGE_KB = 4
};

/* ---- Contents ---- */

static struct sim_thread *living(pid_t tid)
{
    struct sim_thread *thread = sim_thread_by_tid(tid ? tid : sim_kernel.pid);

    return thread && (!tid || thread->state != SIM_ENDED) ? thread : NULL;
}

unsigned sim_proc_thread_count(void)
{
    unsigned count = 0;

    for (const struct sim_thread *each = NULL; (each = sim_living_after(each));)
        count++;
    return count;
}

/* A thread of the VM's that spends time waits in the simulator, but it is running. */
static bool is_running(const struct sim_thread *thread)
{
    return thread->state == SIM_RUNNING || thread->state == SIM_READY || thread->clock.rate;
}

static void add_name(struct sim_text *out, const struct sim_thread *thread)
{
    sim_text_printf(out, "%.*s", SIM_SHORT_NAME_BYTES - 1,
                    *thread->short_name ? thread->short_name : thread->name);
}

static void describe_comm(struct sim_text *out, const struct sim_thread *thread, bool whole_process)
{
    (void)whole_process;
    add_name(out, thread);
    sim_text_add(out, "\n");
}

/* The 52 fields of proc(5). All CPU time is the user's. */
static void describe_stat(struct sim_text *out, const struct sim_thread *thread, bool whole_process)
{
    uint64_t cpu_ns = sim_clock_read(whole_process ? &sim_process_clock : &thread->clock);

    sim_text_printf(out, "%d (", thread->tid);
    add_name(out, thread);
    sim_text_printf(out,
                    ") %c %d %d %d 0 -1 0 0 0 0 0 %" PRIu64 " 0 0 0 20 0 %u 0 0 %d %d %" PRIu64,
                    is_running(thread) ? 'R' : 'S', sim_kernel.parent_pid, SIM_PID, SIM_PARENT_PID,
                    cpu_ns / SIM_NS_PER_CLOCK_TICK, sim_proc_thread_count(),
                    MAPPED_PAGES * PAGE_KB * 1024, RESIDENT_PAGES, UINT64_MAX);
    sim_text_printf(out, " 0 0 0 0 0 %" PRIu64 " %" PRIu64 " 0 0 0 0 0 %d %d",
                    thread->pending.arrived & INT_MAX, thread->blocked & INT_MAX,
                    thread->id ? -1 : SIGCHLD, __builtin_ctzll(~thread->scheduling.barred_cpus));
    sim_text_add(out, " 0 0 0 0 0 0 0 0 0 0 0 0 0\n");
}

static void describe_statm(struct sim_text *out, const struct sim_thread *thread,
                           bool whole_process)
{
    (void)thread, (void)whole_process;
    sim_text_printf(out, "%d %d 0 0 0 %d 0\n", MAPPED_PAGES, RESIDENT_PAGES, RESIDENT_PAGES);
}

static void describe_status(struct sim_text *out, const struct sim_thread *thread,
                            bool whole_process)
{
    (void)whole_process;
    sim_text_add(out, "Name:\t");
    add_name(out, thread);
    sim_text_printf(out, "\nState:\t%s\nTgid:\t%d\nPid:\t%d\nPPid:\t%d\nTracerPid:\t0\n",
                    is_running(thread) ? "R (running)" : "S (sleeping)", sim_kernel.pid,
                    thread->tid, sim_kernel.parent_pid);
    sim_text_printf(out, "NStgid:\t%d\nNSpid:\t%d\nVmSize:\t%8d kB\nVmRSS:\t%8d kB\n",
                    sim_kernel.pid, thread->tid, MAPPED_PAGES * PAGE_KB, RESIDENT_PAGES * PAGE_KB);
    sim_text_printf(out, "Threads:\t%u\nSigPnd:\t%016" PRIx64 "\nSigBlk:\t%016" PRIx64 "\n",
                    sim_proc_thread_count(), thread->pending.arrived, thread->blocked);
}

bool sim_proc_refresh(int fd, const struct sim_file *file)
{
    const struct sim_thread *thread = living(file->tid);
    SIM_AUTO struct sim_text text = {0};

    if (!thread)
        return false;
    file->describe(&text, thread, !file->tid);
    if (ftruncate(fd, 0) != 0 || pwrite(fd, text.items, text.count, 0) != (ssize_t)text.count)
        sim_out_of_memory();
    return true;
}

ssize_t sim_proc_write(const struct sim_file *file, const struct iovec *parts, int count)
{
    struct sim_thread *thread = living(file->tid);
    ssize_t total = 0;

    if (file->describe != describe_comm || !thread)
        return sim_errno_result(thread ? EBADF : ESRCH);
    for (const struct iovec *part = parts; part < parts + count; part++) {
        char name[SIM_SHORT_NAME_BYTES] = "";

        if (part->iov_len == 0)
            continue;
        memcpy(name, part->iov_base, SIM_MIN(part->iov_len, sizeof name - 1));
        sim_thread_rename(thread, name);
        total += (ssize_t)part->iov_len;
    }
    return total;
}

int sim_proc_open(const struct sim_path *path, int flags, struct sim_file **file)
{
    bool is_text = path->kind == SIM_PROC_FILE;

    if (is_text && flags & O_DIRECTORY) {
        errno = ENOTDIR;
        return -1;
    }
    if (is_text && (flags & O_ACCMODE) != O_RDONLY && path->describe != describe_comm) {
        errno = EACCES;
        return -1;
    }

    int fd = is_text ? memfd_create("proc", flags & O_CLOEXEC ? MFD_CLOEXEC : 0)
                     : open(path->real, flags, 0);
    if (fd >= 0) {
        *file = sim_file_new(path->kind);
        (*file)->tid = path->tid;
        (*file)->describe = path->describe;
    }
    return fd;
}

/* ---- Paths ---- */

static const struct {
    const char *name;
    void (*describe)(struct sim_text *out, const struct sim_thread *thread, bool whole_process);
} texts[] = {{"comm", describe_comm},
             {"stat", describe_stat},
             {"statm", describe_statm},
             {"status", describe_status}};

/* Those that tell the real time or load: in /proc, and in the folder of a process or a thread. */
static const char machine_refused[] =
    " uptime stat loadavg schedstat timer_list interrupts softirqs vmstat diskstats pressure ";
static const char process_refused[] = " schedstat sched io wchan syscall stack timers ";

/* How far a path has led. */
enum level {
    ROOT,
    PROC,
    STRANGER, /* another process */
    PROCESS,
    TASKS,
    THREAD
};

static bool is_listed(const char *list, const char *word)
{
    size_t length = strlen(word);

    for (const char *at = list; (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static pid_t number_in(const char *word)
{
    size_t digits = strspn(word, "0123456789");

    return *word != '0' && digits < 10 && !word[digits] ? (pid_t)strtol(word, NULL, 10) : 0;
}

/* Goes down into a folder, and says whether it is one of those that have a level. */
static bool descend(enum level *level, const char *word, pid_t *tid)
{
    pid_t number = number_in(word);

    if (*level == ROOT && strcmp(word, "proc") == 0) {
        *level = PROC;
    } else if (*level == PROC &&
               (strcmp(word, "self") == 0 || number == sim_kernel.pid || number == getpid())) {
        *level = PROCESS;
    } else if (*level == PROC && strcmp(word, "thread-self") == 0) {
        *level = THREAD;
        *tid = sim_kernel.current->tid;
    } else if ((*level == PROC && number > SIM_PID) || *level == TASKS) {
        *level = THREAD;
        *tid = number ? number : -1;
    } else if (*level == PROC && number) {
        *level = STRANGER;
    } else if (*level == PROCESS && strcmp(word, "task") == 0) {
        *level = TASKS;
    } else {
        return false;
    }
    return true;
}

/* `word` is the first name that is no such folder, or "", and `rest` begins with it. */
static void arrive(struct sim_path *resolved, enum level level, const char *word, const char *rest)
{
    bool is_last = strcmp(word, rest) == 0;

    if (level == PROC)
        resolved->refused = *word && is_listed(machine_refused, word);
    else if (level != ROOT)
        resolved->refused = *word && is_listed(process_refused, word);
    if (level == STRANGER)
        resolved->refused |= *word && is_listed(" task stat statm status ", word);
    if (level < PROCESS)
        return;
    if (level == THREAD && !living(resolved->tid)) {
        resolved->real = "/proc/self/task/0";
        resolved->refused = false;
        return;
    }
    if (level != PROCESS && !*word)
        resolved->kind = level == TASKS ? SIM_TASK_FOLDER : SIM_THREAD_FOLDER;
    for (size_t i = 0; is_last && i < SIM_COUNT(texts); i++) {
        if (strcmp(word, texts[i].name) == 0) {
            resolved->kind = SIM_PROC_FILE;
            resolved->describe = texts[i].describe;
        }
    }
    snprintf(resolved->buffer, sizeof resolved->buffer, "/proc/%s/%s",
             level == THREAD ? "thread-self" : "self", level == TASKS ? "task" : rest);
    resolved->real = resolved->buffer;
}

static void name_folder(int fd, struct sim_text *out)
{
    const struct sim_file *folder = sim_file_of(fd);
    char link[SIM_LINK_BYTES];

    sim_descriptor_link(fd, link);
    if (folder && folder->kind == SIM_TASK_FOLDER)
        sim_text_add(out, "/proc/self/task");
    else if (folder && folder->kind == SIM_THREAD_FOLDER)
        sim_text_printf(out, "/proc/self/task/%d", folder->tid);
    else
        sim_text_add(out, link);
}

void sim_path_resolve(int folder, const char *path, struct sim_path *resolved)
{
    static const enum level parents[] = {
        [STRANGER] = PROC, [PROCESS] = PROC, [TASKS] = PROCESS, [THREAD] = TASKS};
    SIM_AUTO struct sim_text whole = {0};
    enum level level = ROOT;

    memset(resolved, 0, offsetof(struct sim_path, buffer));
    resolved->real = path;
    if (!path || !*path || (*path == '/' ? !strstr(path, "/proc") : folder == AT_FDCWD))
        return;
    if (*path != '/')
        name_folder(folder, &whole);
    if (*path != '/' && whole.count == 0)
        return;
    sim_text_printf(&whole, "/%s", path);

    for (const char *rest = whole.items;; rest += strcspn(rest, "/")) {
        char word[NAME_MAX + 1];

        rest += strspn(rest, "/");
        snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, "/"), rest);
        if (strcmp(word, "..") == 0) {
            level = parents[level];
            resolved->tid = 0;
        } else if (!*word || (strcmp(word, ".") != 0 && !descend(&level, word, &resolved->tid))) {
            arrive(resolved, level, word, rest);
            return;
        }
    }
}

const char *sim_path_redirect(const char *path, struct sim_path *storage)
{
    if (!sim_host_enter())
        return path;
    sim_path_resolve(AT_FDCWD, path, storage);
    sim_to_guest();
    return storage->real;
}

bool sim_path_is_point(int folder, const char *path)
{
    struct sim_path resolved;

    sim_path_resolve(folder, path, &resolved);
    return resolved.tid || resolved.kind == SIM_TASK_FOLDER;
}
