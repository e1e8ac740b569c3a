/* Pipes and the like that were made before the run, in main or a constructor. Every fork of a hunt
 * shares the real object, so a run never touches it: at its first use, a copy takes its place. */
#include "clocks.h"
#include "descriptors.h"
#include "proc.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    MOST_LATENESS_MS = 50 /* of a real timer */
};

typedef SIM_ARRAY(int) fd_list;

void sim_descriptor_link(int fd, char link[SIM_LINK_BYTES])
{
    char path[32];

    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    ssize_t length = readlink(path, link, SIM_LINK_BYTES - 1);
    link[SIM_MAX(length, 0)] = '\0';
}

static FILE *open_information(int fd)
{
    char path[32];

    snprintf(path, sizeof path, "/proc/self/fdinfo/%d", fd);

    FILE *information = fopen(path, "re");
    if (!information)
        sim_stop_call(SIM_UNMODELLED, "where %s cannot be read", path);
    return information;
}

static uint64_t read_field(int fd, const char *key, int base)
{
    FILE *information = open_information(fd);
    uint64_t value = 0;

    for (char line[128]; fgets(line, sizeof line, information);)
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtoull(line + strlen(key), NULL, base);
    fclose(information);
    return value;
}

void sim_epoll_each(int fd, void (*visit)(int set, int member, uint32_t events, uint64_t data),
                    int set)
{
    FILE *information = open_information(fd);
    uint64_t data;
    uint32_t events;
    int member;

    for (char line[256]; fgets(line, sizeof line, information);)
        if (sscanf(line, "tfd: %d events: %" SCNx32 " data: %" SCNx64, &member, &events, &data) ==
            3)
            visit(set, member, events, data);
    fclose(information);
}

/* The mark says that the signal for O_ASYNC is SIGIO, which it is anyway. */
void sim_mark_semaphore(int fd)
{
    fcntl(fd, F_SETSIG, SIGIO);
}

/* All eventfds have one inode, and containers forbid kcmp. But epoll refuses to take the same file
 * twice under one number. */
static bool is_same_file(int fd, int other)
{
    int set = epoll_create1(0), number = dup(fd);
    struct epoll_event event = {0};

    epoll_ctl(set, EPOLL_CTL_ADD, number, &event);
    dup2(other, number);

    bool same = epoll_ctl(set, EPOLL_CTL_ADD, number, &event) != 0 && errno == EEXIST;
    close(set);
    close(number);
    return same;
}

/* The descriptor, its duplicates, and for a pipe those of the other end. */
static fd_list kin_of(int fd, const char *link, bool is_pipe)
{
    char other_link[SIM_LINK_BYTES];
    DIR *folder = opendir("/proc/self/fd");
    fd_list kin = {0};

    *SIM_PUSH(kin) = fd;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        int other = entry->d_name[0] == '.' ? fd : (int)strtol(entry->d_name, NULL, 10);

        if (other == fd)
            continue;
        sim_descriptor_link(other, other_link);
        if (strcmp(link, other_link) == 0 && (is_pipe || is_same_file(fd, other)))
            *SIM_PUSH(kin) = other;
    }
    if (folder)
        closedir(folder);
    return kin;
}

static bool writes(int fd)
{
    return (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
}

/* A pipe is the process's own if no end of it is left to another. */
static bool adopt_pipe(const fd_list *kin)
{
    struct pollfd first = {.fd = kin->items[0]};
    int ends[2] = {-1, -1}, copies[2];

    SIM_EACH (fd, *kin) {
        if (*fd <= STDERR_FILENO)
            return false;
        ends[writes(*fd)] = *fd;
    }
    if (((ends[0] < 0 || ends[1] < 0) && poll(&first, 1, 0) == 0) || pipe(copies) != 0)
        return false;
    fcntl(copies[1], F_SETPIPE_SZ, fcntl(first.fd, F_GETPIPE_SZ));
    tee(ends[0], copies[1], INT_MAX, SPLICE_F_NONBLOCK);

    struct sim_file *file = sim_file_new(SIM_PIPE);
    SIM_EACH (fd, *kin)
        sim_descriptor_replace(*fd, copies[writes(*fd)], file);
    close(copies[0]);
    close(copies[1]);
    return true;
}

static struct sim_file *copy_eventfd(int fd, int *copy)
{
    *copy = eventfd(0, fcntl(fd, F_GETSIG) == SIGIO ? EFD_SEMAPHORE : 0);
    eventfd_write(*copy, read_field(fd, "eventfd-count:", 16));
    return sim_file_new(SIM_EVENTFD);
}

static struct sim_file *copy_timerfd(int fd, int *copy)
{
    struct itimerspec setting;

    timerfd_gettime(fd, &setting);

    uint64_t interval_ns = sim_timespec_ns(&setting.it_interval);
    /* One that is due but has yet to fire reads as if it were off, so only a wait can tell. */
    bool armed =
        sim_timespec_ns(&setting.it_value) || poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1,
                                                   interval_ns ? MOST_LATENESS_MS : 0) > 0;

    /* How much of its time is left depends on the real clock. */
    if (armed && !interval_ns)
        sim_stop_call(SIM_UNMODELLED, "on a one-shot timerfd that was set before the run");
    *copy = eventfd(0, 0);
    return sim_timerfd_new(*copy, (clockid_t)read_field(fd, "clockid:", 10),
                           armed ? interval_ns : 0);
}

static void add_member(int set, int member, uint32_t events, uint64_t data)
{
    if (sim_file_of(member))
        epoll_ctl(set, EPOLL_CTL_ADD, member, &(struct epoll_event){events, {.u64 = data}});
}

static struct sim_file *copy_epoll(int fd, int *copy)
{
    *copy = epoll_create1(0);
    sim_epoll_each(fd, add_member, *copy);
    return sim_file_new(SIM_EPOLL);
}

/* The number in the link is that of the process that opened it, of which this may be a fork. */
static bool adopt_proc(int fd, const char *link)
{
    char path[32] = "/proc/self/";
    struct sim_file *file;

    if (sscanf(link, "/proc/%*d/%16s", path + strlen(path)) != 1 ||
        (strcmp(basename(path), "task") != 0 && strncmp(basename(path), "stat", 4) != 0))
        return false;

    struct sim_path resolved;
    sim_path_resolve(AT_FDCWD, path, &resolved);

    int copy = resolved.kind == SIM_ORDINARY ? -1 : sim_proc_open(&resolved, O_RDONLY, &file);
    if (copy < 0)
        return false;
    sim_descriptor_replace(fd, copy, file);
    close(copy);
    return true;
}

bool sim_adopt(int fd)
{
    static const struct {
        const char *link;
        struct sim_file *(*copy)(int fd, int *copy);
    } kinds[] = {{"anon_inode:[eventfd]", copy_eventfd},
                 {"anon_inode:[timerfd]", copy_timerfd},
                 {"anon_inode:[eventpoll]", copy_epoll}};
    char link[SIM_LINK_BYTES];
    SIM_AUTO fd_list kin = {0};

    sim_descriptor_link(fd, link);
    if (strncmp(link, "pipe:", 5) == 0) {
        kin = kin_of(fd, link, true);
        return adopt_pipe(&kin);
    }
    for (size_t i = 0; i < SIM_COUNT(kinds); i++) {
        if (strcmp(link, kinds[i].link) != 0)
            continue;

        int copy;
        struct sim_file *file = kinds[i].copy(fd, &copy);

        kin = kin_of(fd, link, false);
        SIM_EACH (each, kin)
            sim_descriptor_replace(*each, copy, file);
        close(copy);
        return true;
    }
    return adopt_proc(fd, link);
}
