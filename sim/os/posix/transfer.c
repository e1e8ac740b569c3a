/* read, write and their kin. */
#include "descriptors.h"
#include "entropy.h"
#include "proc.h"
#include "signals.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

struct transfer {
    const struct iovec *parts;
    int count;
    bool writes;
    bool raw; /* no sanitizer may look at the buffer: libunwind writes whatever it wants to probe */
    size_t skipped; /* of the first part */
};

static bool has_valid_count(const struct transfer *transfer)
{
    return transfer->count >= 0 && transfer->count <= IOV_MAX;
}

static ssize_t transfer_really(int fd, const struct transfer *transfer)
{
    const struct iovec *parts = transfer->parts;
    int count = transfer->count;
    bool writes = transfer->writes;
    ssize_t moved;

    sim_tsan_watch();
    if (count == 1 || transfer->skipped) {
        void *bytes = (void *)((uintptr_t)parts->iov_base + transfer->skipped);
        size_t size = parts->iov_len - transfer->skipped;

        if (transfer->raw)
            moved = syscall(writes ? SYS_write : SYS_read, fd, bytes, size);
        else
            moved = writes ? write(fd, bytes, size) : read(fd, bytes, size);
    } else if (transfer->raw) {
        moved = syscall(writes ? SYS_writev : SYS_readv, fd, parts, count);
    } else {
        moved = writes ? writev(fd, parts, count) : readv(fd, parts, count);
    }
    sim_tsan_ignore();
    return moved;
}

/* Moves past what has been transferred, and says whether anything is left. */
static bool advance(struct transfer *transfer, size_t moved)
{
    transfer->skipped += moved;
    for (; transfer->count > 0 && transfer->skipped >= transfer->parts->iov_len; transfer->count--)
        transfer->skipped -= transfer->parts++->iov_len;
    return transfer->count > 0;
}

static int readiness(int fd, const struct transfer *transfer)
{
    struct pollfd polled = {.fd = fd, .events = transfer->writes ? POLLOUT : POLLIN};

    poll(&polled, 1, 0);
    return polled.revents;
}

/* ---- Pipes, eventfds and timerfds ---- */

/* The count may straddle the parts. */
static void store_count(const struct iovec *part, uint64_t count)
{
    for (size_t done = 0, size; done < sizeof count; done += size, part++)
        if ((size = SIM_MIN(part->iov_len, sizeof count - done)))
            memcpy(part->iov_base, (char *)&count + done, size);
}

/* Returns the bytes that could be moved at once, or an error number negated. */
static ssize_t attempt(int fd, int flags, struct sim_file *file, const struct transfer *transfer)
{
    if (transfer->writes && file->kind == SIM_TIMERFD)
        return -EINVAL;
    /* The real write would raise a real SIGPIPE. */
    if (transfer->writes && file->kind == SIM_PIPE && readiness(fd, transfer) & POLLERR) {
        struct transfer rest = *transfer;

        if (has_valid_count(transfer) && advance(&rest, 0))
            return -EPIPE;
    }
    if (!(flags & O_NONBLOCK))
        fcntl(fd, F_SETFL, flags | O_NONBLOCK);

    ssize_t moved = transfer_really(fd, transfer);
    int error = errno;

    if (!(flags & O_NONBLOCK))
        fcntl(fd, F_SETFL, flags);
    if (moved < 0)
        return -error;
    if (transfer->writes)
        SIM_RELEASE(file);
    if (!transfer->writes)
        SIM_ACQUIRE(file);
    if (file->kind == SIM_TIMERFD && moved > 0)
        store_count(transfer->parts, sim_timerfd_collect(&file->timer));
    sim_files_changed();
    return moved;
}

/* Returns 0 or an error number, which may come after some bytes were moved. */
static int transfer_waiting(int fd, struct sim_file *file, struct transfer transfer, ssize_t *total)
{
    struct pollfd held = {.fd = -1, .events = transfer.writes ? POLLOUT : POLLIN};
    int error = 0;

    while (!error) {
        int flags = fcntl(fd, F_GETFL);
        ssize_t moved = attempt(fd, flags, file, &transfer);

        if (moved >= 0) {
            *total += moved;
            if (!transfer.writes || file->kind != SIM_PIPE || !advance(&transfer, (size_t)moved))
                break;
        } else if (moved != -EAGAIN || flags & O_NONBLOCK) {
            error = (int)-moved;
        } else {
            if (held.fd < 0)
                fd = held.fd = sim_descriptor_hold(fd);
            error = sim_files_await(&held, 1, SIM_NEVER);
        }
    }
    sim_descriptor_release(held.fd);
    return error;
}

/* ---- The other kinds ---- */

static ssize_t read_random(const struct transfer *transfer)
{
    ssize_t total = 0;

    for (int i = 0; i < transfer->count; i++) {
        sim_random_bytes(transfer->parts[i].iov_base, transfer->parts[i].iov_len);
        total += (ssize_t)transfer->parts[i].iov_len;
    }
    return total;
}

/* A write to a terminal or another process's pipe may block, but someone will see to that. */
static ssize_t transfer_foreign(int fd, const struct transfer *transfer)
{
    int flags = fcntl(fd, F_GETFL);
    bool blocks = !(flags & O_NONBLOCK) && (flags & O_ACCMODE) != O_WRONLY;
    struct transfer rest = *transfer;
    struct stat status;

    if (!blocks || !has_valid_count(transfer) || !advance(&rest, 0))
        return transfer_really(fd, transfer);
    if (!transfer->writes && !readiness(fd, transfer))
        sim_files_refuse_if_foreign(fd);
    if (!transfer->writes || fd <= STDERR_FILENO || fstat(fd, &status) || !S_ISSOCK(status.st_mode))
        return transfer_really(fd, transfer);

    struct msghdr message = {.msg_iov = (struct iovec *)transfer->parts,
                             .msg_iovlen = (size_t)transfer->count};
    ssize_t moved = sendmsg(fd, &message, MSG_DONTWAIT);

    if (moved < 0 ? errno == EAGAIN : advance(&rest, (size_t)moved))
        sim_files_refuse_if_foreign(fd);
    return moved;
}

static ssize_t transfer_at_once(int fd, struct sim_file *file, const struct transfer *transfer)
{
    enum sim_file_kind kind = file && has_valid_count(transfer) ? file->kind : SIM_ORDINARY;

    if (kind == SIM_RANDOM && !transfer->writes)
        return read_random(transfer);
    if (kind == SIM_PROC_FILE && transfer->writes)
        return sim_proc_write(file, transfer->parts, transfer->count);
    if (kind == SIM_PROC_FILE && lseek(fd, 0, SEEK_CUR) == 0 && !sim_proc_refresh(fd, file))
        return sim_errno_result(ESRCH);
    return sim_real_result(kind == SIM_FOREIGN ? transfer_foreign(fd, transfer)
                                               : transfer_really(fd, transfer));
}

static ssize_t run(int fd, const struct iovec *parts, int count, bool writes, bool raw)
{
    struct transfer transfer = {parts, count, writes, raw, 0};
    ssize_t total = 0;
    int error;

    do {
        struct sim_file *file = sim_file_of(fd);

        if (!file || file->kind < SIM_PIPE)
            return transfer_at_once(fd, file, &transfer);
        error = transfer_waiting(fd, file, transfer, &total);
    } while (error == EINTR && total == 0 && sim_files_restart(SIM_INTERRUPTING_HANDLER));

    if (error == EPIPE)
        sim_signal_send(sim_kernel.current, SIGPIPE);
    return total ? total : sim_errno_result(error);
}

/* ---- Calls ---- */

#define TRANSFER(name, writes, parameters, arguments, parts, count)                              \
    SIM_FILE_STAND_IN(SIM_PLAIN, sim_file_is_waitable(fd), ssize_t, name, parameters, arguments) \
    {                                                                                            \
        return run(fd, parts, count, writes, false);                                             \
    }                                                                                            \
    SIM_RAW_FORM(SIM_PLAIN, name, parameters)                                                    \
    {                                                                                            \
        return run(fd, parts, count, writes, true);                                              \
    }
#define ONE_PART (&(struct iovec){(void *)bytes, size})

TRANSFER(read, false, (int fd, void *bytes, size_t size), (fd, bytes, size), ONE_PART, 1)
TRANSFER(write, true, (int fd, const void *bytes, size_t size), (fd, bytes, size), ONE_PART, 1)
TRANSFER(readv, false, (int fd, const struct iovec *parts, int n), (fd, parts, n), parts, n)
TRANSFER(writev, true, (int fd, const struct iovec *parts, int n), (fd, parts, n), parts, n)

SIM_FILE_STAND_IN(SIM_PLAIN, sim_file_is_waitable(fd), ssize_t, __read_chk,
                  (int fd, void *bytes, size_t size, size_t room), (fd, bytes, size, room))
{
    if (size > room)
        __chk_fail();
    return simulated_read(fd, bytes, size);
}

SIM_STAND_IN(SIM_PLAIN, int, eventfd_read, (int fd, eventfd_t *count), (fd, count))
{
    return simulated_read(fd, count, sizeof *count) == sizeof *count ? 0 : -1;
}

SIM_STAND_IN(SIM_PLAIN, int, eventfd_write, (int fd, eventfd_t count), (fd, count))
{
    return simulated_write(fd, &count, sizeof count) == sizeof count ? 0 : -1;
}

SIM_FILE_STAND_IN(SIM_PLAIN, false, ssize_t, pread,
                  (int fd, void *bytes, size_t size, off_t offset), (fd, bytes, size, offset))
{
    const struct sim_file *file = sim_file_of(fd);

    if (file && file->kind == SIM_RANDOM)
        return simulated_read(fd, bytes, size);
    if (file && file->kind == SIM_PROC_FILE && offset == 0 && !sim_proc_refresh(fd, file))
        return sim_errno_result(ESRCH);
    sim_tsan_watch();

    ssize_t moved = pread(fd, bytes, size, offset);
    sim_tsan_ignore();
    return sim_real_result(moved);
}
SIM_ALIAS(pread64, pread);

SIM_FILE_STAND_IN(SIM_PLAIN, false, ssize_t, __pread_chk,
                  (int fd, void *bytes, size_t size, off_t offset, size_t room),
                  (fd, bytes, size, offset, room))
{
    if (size > room)
        __chk_fail();
    return simulated_pread(fd, bytes, size, offset);
}
SIM_ALIAS(__pread64_chk, __pread_chk);
