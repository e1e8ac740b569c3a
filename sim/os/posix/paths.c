/* The calls that take a path, which may lead into /proc, and streams on what they open. */
#include "proc.h"

#include <fcntl.h>
#include <unistd.h>

/* Ends the run if opening the path would wait, or show the real time. Returns its kind. */
static enum sim_file_kind inspect(int folder, const char *path, int flags,
                                  struct sim_path *resolved)
{
    struct stat status, unnamed;
    int ends[2];

    sim_path_resolve(folder, path, resolved);
    if (resolved->refused)
        sim_stop_call(SIM_UNMODELLED, "on %s", path);
    if (resolved->kind != SIM_ORDINARY || !path || fstatat(folder, resolved->real, &status, 0) != 0)
        return resolved->kind;

    /* /dev/stdout may lead to an unnamed pipe, and those open at once. */
    if (S_ISFIFO(status.st_mode) && !(flags & (O_NONBLOCK | O_RDWR | O_PATH)) && pipe(ends) == 0) {
        fstat(ends[0], &unnamed);
        close(ends[0]);
        close(ends[1]);
        if (status.st_dev != unnamed.st_dev)
            sim_stop_call(SIM_UNMODELLED, "to wait for the other end of %s", path);
    }
    return sim_file_kind_of(&status);
}

int sim_path_open(int folder, const char *path, int flags, mode_t mode)
{
    struct sim_path resolved;
    struct sim_file *file = NULL;

    inspect(folder, path, flags, &resolved);

    int fd = resolved.kind == SIM_ORDINARY ? openat(folder, resolved.real, flags, mode)
                                           : sim_proc_open(&resolved, flags, &file);
    return sim_descriptor_add(fd, file);
}

#define PATH_CALL(folder, type, name, parameters, arguments) \
    SIM_FILE_STAND_IN(SIM_PLAIN, sim_path_is_point(folder, path), type, name, parameters, arguments)

/* ---- open ---- */

PATH_CALL(folder, int, openat, (int folder, const char *path, int flags, mode_t mode),
          (folder, path, flags, mode))
{
    return sim_path_open(folder, path, flags, mode);
}
SIM_ALIAS(openat64, openat);

PATH_CALL(AT_FDCWD, int, open, (const char *path, int flags, mode_t mode), (path, flags, mode))
{
    return sim_path_open(AT_FDCWD, path, flags, mode);
}
SIM_ALIAS(open64, open);

PATH_CALL(AT_FDCWD, int, creat, (const char *path, mode_t mode), (path, mode))
{
    return sim_path_open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
SIM_ALIAS(creat64, creat);

/* The real ones abort if a mode is needed. */
static bool needs_mode(int flags)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
}

PATH_CALL(folder, int, __openat_2, (int folder, const char *path, int flags), (folder, path, flags))
{
    return needs_mode(flags) ? __real___openat_2(folder, path, flags)
                             : sim_path_open(folder, path, flags, 0);
}
SIM_ALIAS(__openat64_2, __openat_2);

PATH_CALL(AT_FDCWD, int, __open_2, (const char *path, int flags), (path, flags))
{
    return needs_mode(flags) ? __real___open_2(path, flags)
                             : sim_path_open(AT_FDCWD, path, flags, 0);
}
SIM_ALIAS(__open64_2, __open_2);

/* ---- stat, access and readlink ---- */

PATH_CALL(folder, int, fstatat, (int folder, const char *path, struct stat *status, int flags),
          (folder, path, status, flags))
{
    struct sim_path resolved;

    sim_path_resolve(folder, path, &resolved);
    if (fstatat(folder, resolved.real, status, flags) != 0)
        return sim_errno_result(errno);
    if (resolved.kind == SIM_TASK_FOLDER)
        status->st_nlink = 2 + sim_proc_thread_count();
    return 0;
}
SIM_ALIAS(fstatat64, fstatat);

PATH_CALL(AT_FDCWD, int, stat, (const char *path, struct stat *status), (path, status))
{
    return simulated_fstatat(AT_FDCWD, path, status, 0);
}
SIM_ALIAS(stat64, stat);

PATH_CALL(AT_FDCWD, int, lstat, (const char *path, struct stat *status), (path, status))
{
    return simulated_fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
SIM_ALIAS(lstat64, lstat);

PATH_CALL(folder, int, faccessat, (int folder, const char *path, int mode, int flags),
          (folder, path, mode, flags))
{
    struct sim_path resolved;

    sim_path_resolve(folder, path, &resolved);
    return (int)sim_real_result(faccessat(folder, resolved.real, mode, flags));
}

PATH_CALL(AT_FDCWD, int, access, (const char *path, int mode), (path, mode))
{
    return simulated_faccessat(AT_FDCWD, path, mode, 0);
}

PATH_CALL(folder, ssize_t, readlinkat, (int folder, const char *path, char *out, size_t size),
          (folder, path, out, size))
{
    SIM_AUTO struct sim_text target = {0};
    struct sim_path resolved;

    if (path && strcmp(path, "/proc/self") == 0)
        sim_text_printf(&target, "%d", sim_kernel.pid);
    if (path && strcmp(path, "/proc/thread-self") == 0)
        sim_text_printf(&target, "%d/task/%d", sim_kernel.pid, sim_kernel.current->tid);
    if (target.count && size) {
        memcpy(out, target.items, SIM_MIN(size, target.count));
        return (ssize_t)SIM_MIN(size, target.count);
    }
    sim_path_resolve(folder, path, &resolved);
    return sim_real_result(readlinkat(folder, resolved.real, out, size));
}

PATH_CALL(AT_FDCWD, ssize_t, readlink, (const char *path, char *out, size_t size),
          (path, out, size))
{
    return simulated_readlinkat(AT_FDCWD, path, out, size);
}

PATH_CALL(folder, ssize_t, __readlinkat_chk,
          (int folder, const char *path, char *out, size_t size, size_t room),
          (folder, path, out, size, room))
{
    if (size > room)
        __chk_fail();
    return simulated_readlinkat(folder, path, out, size);
}

PATH_CALL(AT_FDCWD, ssize_t, __readlink_chk,
          (const char *path, char *out, size_t size, size_t room), (path, out, size, room))
{
    return simulated___readlinkat_chk(AT_FDCWD, path, out, size, room);
}

SIM_WRAPPER(char *, __realpath_chk, (const char *path, char *out, size_t room))
{
    sim_call_note("realpath", __builtin_return_address(0), SIM_ALLOCATES);
    return __real___realpath_chk(SIM_REAL_PATH(path), out, room);
}

/* ---- Streams ---- */

/* libc's own reads would go unseen. These are made in the mode of whoever uses the stream. */

static ssize_t read_stream(void *fd, char *bytes, size_t size)
{
    return read((int)(intptr_t)fd, bytes, size);
}

static ssize_t write_stream(void *fd, const char *bytes, size_t size)
{
    ssize_t written = write((int)(intptr_t)fd, bytes, size);

    return SIM_MAX(written, 0);
}

static int seek_stream(void *fd, off64_t *offset, int whence)
{
    *offset = lseek((int)(intptr_t)fd, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_stream(void *fd)
{
    return close((int)(intptr_t)fd);
}

static FILE *note_stream(FILE *stream)
{
    if (stream)
        sim_descriptor_set_owner(fileno(stream), stream, NULL);
    else
        sim_errno_result(errno);
    return stream;
}

SIM_FILE_STAND_IN(SIM_LOCKS, false, FILE *, fdopen, (int fd, const char *mode), (fd, mode))
{
    const struct sim_file *file = sim_file_of(fd);

    /* A thread would wait while it held the stream's lock, which is a real one. */
    if (file && file->kind >= SIM_PIPE)
        sim_stop_call(SIM_UNMODELLED, "on a pipe, an eventfd or a timerfd");
    if (!file || (file->kind != SIM_RANDOM && file->kind != SIM_PROC_FILE))
        return note_stream(fdopen(fd, mode));

    FILE *stream =
        fopencookie((void *)(intptr_t)fd, mode,
                    (cookie_io_functions_t){read_stream, write_stream, seek_stream, close_stream});
    if (stream)
        stream->_fileno = fd; /* std::ifstream reads from this. */
    return note_stream(stream);
}

SIM_FILE_STAND_IN(SIM_LOCKS, sim_path_is_point(AT_FDCWD, path), FILE *, fopen,
                  (const char *path, const char *mode), (path, mode))
{
    int flags = strchr(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    struct sim_path resolved;
    enum sim_file_kind kind = inspect(AT_FDCWD, path, flags, &resolved);

    if (kind == SIM_ORDINARY || kind == SIM_FOREIGN) {
        FILE *stream = fopen(resolved.real, mode);

        if (stream)
            sim_descriptor_add(fileno(stream), NULL);
        return note_stream(stream);
    }

    int fd = sim_path_open(AT_FDCWD, path, flags | (strchr(mode, 'e') ? O_CLOEXEC : 0), 0);
    return fd < 0 ? NULL : simulated_fdopen(fd, mode);
}
SIM_ALIAS(fopen64, fopen);

/* The real one runs as the guest, since it may call the guest's own functions to flush. */
SIM_WRAPPER(int, fclose, (FILE * stream))
{
    sim_call_note("fclose", __builtin_return_address(0), SIM_LOCKS);
    if (sim_mode != SIM_OUTSIDE) {
        bool was_guest = sim_host_enter();

        sim_descriptor_set_owner(stream->_fileno, NULL, NULL);
        sim_host_leave(was_guest);
    }
    return __real_fclose(stream);
}
