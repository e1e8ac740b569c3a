/* The table of descriptors, and the calls that make, duplicate and close them. */
#include "descriptors.h"

#include "point.h"
#include "signals.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum {
    FIRST_ASIDE = 256,
    /* A library may open something once and keep it for good, as libunwind does a pipe. So this
     * many of the first descriptors that a process's runs leave open stay open. */
    MOST_SPARED = 16
};

struct descriptor {
    struct sim_file *file; /* NULL if it is closed, or has not been looked at */
    dev_t device;
    ino_t inode;
    bool made, held; /* in this run: by the guest, or by sim_descriptor_hold */
    FILE *stream;
    DIR *folder;
};

struct replaced {
    int fd, original, flags;
};

static SIM_ARRAY(struct descriptor) table;
static SIM_ARRAY(struct replaced) replaced;
/* Kept so that LeakSanitizer can reach each folder. */
__attribute__((used)) static DIR *spared[MOST_SPARED];
static unsigned spared_count;

struct sim_file *sim_file_new(enum sim_file_kind kind)
{
    struct sim_file *file = sim_alloc(1, sizeof *file);

    file->kind = kind;
    return file;
}

enum sim_file_kind sim_file_kind_of(const struct stat *status)
{
    if (S_ISCHR(status->st_mode) &&
        (status->st_rdev == makedev(1, 8) || status->st_rdev == makedev(1, 9)))
        return SIM_RANDOM;
    return S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) || S_ISBLK(status->st_mode)
               ? SIM_ORDINARY
               : SIM_FOREIGN;
}

static struct descriptor *find(int fd)
{
    return (size_t)fd < table.count && table.items[fd].file ? &table.items[fd] : NULL;
}

void sim_descriptor_forget(int fd)
{
    struct descriptor *descriptor = find(fd);

    if (!descriptor)
        return;

    struct sim_file *file = descriptor->file;
    *descriptor = (struct descriptor){0};
    if (--file->descriptors > 0)
        return;
    if (file->kind == SIM_TIMERFD) {
        sim_timerfd_stop(&file->timer);
        close(file->timer.feed);
    }
    sim_text_free(&file->entries);
    free(file);
}

static struct descriptor *record(int fd, struct sim_file *file)
{
    struct stat status = {0};

    fstat(fd, &status);
    file = file ? file : sim_file_new(sim_file_kind_of(&status));
    file->descriptors++;
    sim_descriptor_forget(fd);

    struct descriptor *descriptor = SIM_AT(table, (size_t)fd);
    *descriptor = (struct descriptor){file, .device = status.st_dev, .inode = status.st_ino};
    return descriptor;
}

/* libc and the host close and open descriptors unseen. */
static bool is_current(const struct descriptor *descriptor, int fd)
{
    struct stat status;

    return fstat(fd, &status) == 0 && status.st_dev == descriptor->device &&
           status.st_ino == descriptor->inode;
}

struct sim_file *sim_file_of(int fd)
{
    const struct descriptor *descriptor = find(fd);

    if (descriptor && (descriptor->file->kind >= SIM_PIPE || is_current(descriptor, fd)))
        return descriptor->file;
    sim_descriptor_forget(fd);
    if (fcntl(fd, F_GETFD) < 0)
        return NULL;
    return fd > STDERR_FILENO && sim_adopt(fd) ? table.items[fd].file : record(fd, NULL)->file;
}

bool sim_file_is_waitable(int fd)
{
    const struct sim_file *file = sim_file_of(fd);

    return file && file->kind >= SIM_PIPE;
}

int sim_descriptor_add(int fd, struct sim_file *file)
{
    if (fd >= 0) {
        record(fd, file)->made = fd > STDERR_FILENO;
        return fd;
    }
    sim_errno_result(errno);
    if (file && !file->descriptors)
        free(file);
    return -1;
}

void sim_descriptor_set_owner(int fd, FILE *stream, DIR *folder)
{
    struct descriptor *descriptor = find(fd);

    if (!descriptor)
        return;
    descriptor->stream = stream;
    descriptor->folder = folder;
    descriptor->made &= stream || folder;
}

int sim_descriptor_duplicate_aside(int fd)
{
    int duplicate = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_ASIDE);

    if (duplicate < 0)
        sim_stop_call(SIM_UNMODELLED, "with no descriptor free from %d up", FIRST_ASIDE);
    return duplicate;
}

void sim_descriptor_replace(int fd, int with, struct sim_file *file)
{
    int flags = fcntl(fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0;
    int original = sim_descriptor_duplicate_aside(fd);

    *SIM_PUSH(replaced) = (struct replaced){fd, original, flags};
    fcntl(with, F_SETFL, fcntl(fd, F_GETFL));
    dup3(with, fd, flags);
    record(fd, file);
}

int sim_descriptor_hold(int fd)
{
    struct sim_file *file = sim_file_of(fd);
    int held = file ? sim_descriptor_duplicate_aside(fd) : -1;

    if (file)
        record(held, file)->held = true;
    return held;
}

void sim_descriptor_release(int held)
{
    if (held < 0)
        return;
    sim_descriptor_forget(held);
    close(held);
    sim_files_changed();
}

static void clear_away(int fd, struct sim_os_result *result)
{
    struct descriptor left = table.items[fd];
    enum sim_file_kind kind = left.file->kind;
    bool outlasts_run = kind != SIM_TIMERFD && kind != SIM_PROC_FILE;

    result->timers_left += kind == SIM_TIMERFD && left.made && left.file->descriptors == 1;
    sim_descriptor_forget(fd);
    if (!(left.made || left.held) || !is_current(&left, fd))
        return;
    if (left.made && outlasts_run && spared_count < MOST_SPARED)
        spared[spared_count++] = left.folder;
    else if (left.stream)
        fclose(left.stream);
    else if (left.folder)
        closedir(left.folder);
    else
        close(fd);
}

void sim_descriptors_finish(struct sim_os_result *result)
{
    if (table.count == 0)
        return;
    sim_polling_reset();
    SIM_EACH (each, replaced) {
        /* If the guest has closed it, the host may have had the number since. */
        if (find(each->fd) || fcntl(each->fd, F_GETFD) < 0) {
            if (find(each->fd) && find(each->fd)->made)
                clear_away(each->fd, result);
            sim_descriptor_forget(each->fd);
            dup3(each->original, each->fd, each->flags);
        }
        close(each->original);
    }
    /* Holds go first, so that a timer's last descriptor is the guest's. */
    for (int fd = FIRST_ASIDE; (size_t)fd < table.count; fd++)
        if (table.items[fd].held)
            clear_away(fd, result);
    for (int fd = 0; (size_t)fd < table.count; fd++)
        if (table.items[fd].file)
            clear_away(fd, result);
    table.count = replaced.count = 0;
}

/* ---- Calls ---- */

struct sim_call sim_file_call_begin(const char *name, const void *site, enum sim_call_kind kind)
{
    struct sim_call outer = sim_kernel.current->call;

    sim_call_note(name, site, kind);
    sim_to_host();
    sim_kernel.current->call = (struct sim_call){name, site};
    return outer;
}

void sim_file_call_pass_point(void)
{
    struct sim_call call = sim_kernel.current->call;

    sim_point_pass(&(struct sim_place){SIM_AT_CALL, call.name, call.site});
}

void sim_file_call_end(struct sim_call outer, bool was_point)
{
    if (was_point)
        sim_signals_take();
    sim_kernel.current->call = outer;
    sim_to_guest();
}

SIM_FILE_STAND_IN(SIM_PLAIN, false, int, pipe2, (int *ends, int flags), (ends, flags))
{
    if (pipe2(ends, flags) != 0)
        return sim_errno_result(errno);

    sim_descriptor_add(ends[0], sim_file_new(SIM_PIPE));
    sim_descriptor_add(ends[1], sim_file_of(ends[0]));
    return 0;
}

SIM_FILE_STAND_IN(SIM_PLAIN, false, int, pipe, (int *ends), (ends))
{
    return simulated_pipe2(ends, 0);
}

SIM_RAW_FORM(SIM_PLAIN, eventfd2, (unsigned count, int flags))
{
    struct sim_file *file = sim_file_new(SIM_EVENTFD);

    return sim_descriptor_add(eventfd(count, flags), file);
}

SIM_WRAPPER(int, eventfd, (unsigned count, int flags))
{
    bool was_guest = sim_host_enter();
    int fd = was_guest ? (int)raw_eventfd2(count, flags) : __real_eventfd(count, flags);

    if (fd >= 0 && flags & EFD_SEMAPHORE)
        sim_mark_semaphore(fd);
    sim_host_leave(was_guest);
    return fd;
}

SIM_FILE_STAND_IN(SIM_PLAIN, false, int, memfd_create, (const char *name, unsigned flags),
                  (name, flags))
{
    return sim_descriptor_add(memfd_create(name, flags), NULL);
}

SIM_FILE_STAND_IN(SIM_PLAIN, sim_file_is_waitable(fd), int, close, (int fd), (fd))
{
    struct sim_file *file = sim_file_of(fd);
    bool waitable = file && file->kind >= SIM_PIPE;

    if (waitable)
        SIM_RELEASE(file);
    sim_descriptor_forget(fd);
    sim_tsan_watch();

    int returned = close(fd);
    sim_tsan_ignore();
    sim_real_result(returned);
    if (waitable)
        sim_files_changed();
    return returned;
}

SIM_FILE_STAND_IN(SIM_PLAIN, false, int, dup, (int fd), (fd))
{
    struct sim_file *file = sim_file_of(fd);

    return sim_descriptor_add(dup(fd), file);
}

SIM_FILE_STAND_IN(SIM_PLAIN, sim_file_is_waitable(to), int, dup3, (int fd, int to, int flags),
                  (fd, to, flags))
{
    struct sim_file *file = sim_file_of(fd), *closed = sim_file_of(to);

    if (closed && closed->kind >= SIM_PIPE)
        SIM_RELEASE(closed);

    int returned = sim_descriptor_add(dup3(fd, to, flags), file);
    sim_files_changed();
    return returned;
}

SIM_FILE_STAND_IN(SIM_PLAIN, sim_file_is_waitable(to), int, dup2, (int fd, int to), (fd, to))
{
    return fd == to ? (int)sim_real_result(dup2(fd, to)) : simulated_dup3(fd, to, 0);
}

SIM_FILE_STAND_IN(SIM_PLAIN, false, int, fcntl, (int fd, int command, long argument),
                  (fd, command, argument))
{
    struct sim_file *file = sim_file_of(fd);

    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
        return sim_descriptor_add(fcntl(fd, command, argument), file);
    if (command == F_SETFL && argument & O_ASYNC)
        sim_stop_call(SIM_UNMODELLED, "with O_ASYNC");

    bool waits = command == F_SETLKW || command == F_OFD_SETLKW;
    int at_once = command == F_SETLKW ? F_SETLK : F_OFD_SETLK;
    int returned = (int)sim_real_result(fcntl(fd, waits ? at_once : command, argument));

    if (waits && returned == -1 && errno == EAGAIN)
        sim_stop_call(SIM_UNMODELLED, "to wait for a lock on a file");
    if (command == F_SETPIPE_SZ)
        sim_files_changed();
    return returned;
}
SIM_ALIAS(fcntl64, fcntl);
