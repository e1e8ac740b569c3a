/* Waiting for descriptors: poll, select and epoll. Any handler ends one of these, whatever
 * SA_RESTART says. */
#include "clocks.h"
#include "descriptors.h"
#include "signals.h"
#include "wait.h"

#include <limits.h>
#include <sys/epoll.h>
#include <sys/select.h>

enum {
    NS_PER_MS = 1000000,
    WORD_BITS = sizeof(unsigned long) * CHAR_BIT,
    KERNEL_SIGSET_BYTES = 8,
    MOST_WATCHED = 256 /* These lie on the stack, since a run may end while a thread waits. */
};

struct waiter {
    struct sim_wait wait;
    struct pollfd *held;
    size_t count;
};

/* Its address also orders every change before whichever poll next finds something. */
static struct sim_link *waiters;

void sim_polling_reset(void)
{
    waiters = NULL;
}

void sim_files_changed(void)
{
    SIM_RELEASE(&waiters);
    for (struct sim_link *link = waiters, *next; link; link = next) {
        struct waiter *waiter = SIM_OWNER(link, struct waiter, wait.in_queue);

        next = sim_list_next(waiters, link);
        if (poll(waiter->held, waiter->count, 0) > 0)
            sim_wake(&waiter->wait, SIM_WOKEN);
    }
}

int sim_files_await(struct pollfd *held, size_t count, uint64_t deadline_ns)
{
    struct sim_thread *self = sim_kernel.current;
    struct waiter waiter = {{.call = self->call,
                             .queue = &waiters,
                             .interrupted_by = SIM_ANY_HANDLER,
                             .ends_at_signal = true},
                            held,
                            count};

    if (sim_signals_due(self))
        return EINTR;
    if (deadline_ns == 0)
        return ETIMEDOUT;
    if (self->handler_depth)
        sim_emit_text(SIM_HANDLER_LOCKED, self->call.name);

    enum sim_outcome outcome = sim_wait_until(&waiter.wait, deadline_ns);
    if (outcome == SIM_WOKEN)
        return 0;
    return outcome == SIM_TIMED_OUT ? ETIMEDOUT : EINTR;
}

bool sim_files_restart(unsigned interrupted_by)
{
    /* With no signal, it was a chooser that ended the wait. */
    return sim_signals_due(sim_kernel.current) && !(sim_signals_take() & interrupted_by);
}

static void refuse_member(int set, int member, uint32_t events, uint64_t data)
{
    (void)set, (void)events, (void)data;
    sim_files_refuse_if_foreign(member);
}

void sim_files_refuse_if_foreign(int fd)
{
    const struct sim_file *file = sim_file_of(fd);

    if (file && file->kind == SIM_FOREIGN)
        sim_stop_call(SIM_UNMODELLED, "to wait for a terminal, a socket or another process");
    if (file && file->kind == SIM_EPOLL)
        sim_epoll_each(fd, refuse_member, fd);
}

/* What the three kinds of call have in common. */
struct query {
    struct pollfd *watched;
    size_t count;
    int (*look)(const struct query *query); /* returns as the call would with no time to wait */
    struct epoll_event *events;
    int most_events;
};

static void require_room(size_t count)
{
    if (count > MOST_WATCHED)
        sim_stop_call(SIM_UNMODELLED, "for more than %d descriptors", MOST_WATCHED);
}

static int await_query(const struct query *query, uint64_t deadline_ns)
{
    if (deadline_ns == 0)
        return sim_files_await(NULL, 0, 0);
    require_room(query->count);
    for (size_t i = 0; i < query->count; i++)
        sim_files_refuse_if_foreign(query->watched[i].fd);

    struct pollfd held[MOST_WATCHED];
    for (size_t i = 0; i < query->count; i++)
        held[i] = (struct pollfd){.fd = sim_descriptor_hold(query->watched[i].fd),
                                  .events = query->watched[i].events};

    int error = sim_files_await(held, query->count, deadline_ns);
    for (size_t i = 0; i < query->count; i++)
        sim_descriptor_release(held[i].fd);
    return error;
}

/* `time` is NULL for ever, and is set to what is left. */
static int run_query(const struct query *query, struct timespec *time, const sigset_t *mask)
{
    struct sim_thread *self = sim_kernel.current;
    uint64_t blocked = self->blocked, time_ns = time ? sim_timespec_ns(time) : SIM_NEVER;
    uint64_t deadline_ns = time_ns ? sim_add_ns(sim_now(), time_ns) : 0;
    int found, error = 0;

    if (time && !sim_timespec_is_valid(time))
        return sim_errno_result(EINVAL);
    for (size_t i = 0; i < query->count; i++)
        sim_file_of(query->watched[i].fd);
    if (mask)
        sim_pending_set_mask(self, sim_sigset_word(mask));
    while (!(found = (int)sim_real_result(query->look(query))) && error != ETIMEDOUT) {
        error = await_query(query, deadline_ns);
        if (error == EINTR && !sim_files_restart(SIM_ANY_HANDLER)) {
            found = sim_errno_result(EINTR);
            break;
        }
    }
    if (mask)
        sim_pending_set_mask(self, blocked);
    if (found > 0)
        SIM_ACQUIRE(&waiters);
    if (time && deadline_ns != SIM_NEVER)
        *time = sim_timespec_of(deadline_ns > sim_now() ? deadline_ns - sim_now() : 0);
    return found;
}

static struct timespec *from_ms(struct timespec *time, int ms)
{
    *time = sim_timespec_of((uint64_t)ms * NS_PER_MS);
    return ms < 0 ? NULL : time;
}

static struct timespec *copy_of(struct timespec *copy, const struct timespec *time)
{
    return time ? memcpy(copy, time, sizeof *copy) : NULL;
}

#define FROM_MS(ms) from_ms(&(struct timespec){0}, ms)
#define COPY_OF(time) copy_of(&(struct timespec){0}, time)

/* ---- poll ---- */

static int look_by_poll(const struct query *query)
{
    return poll(query->watched, query->count, 0);
}

SIM_RAW_FORM(SIM_PLAIN, ppoll,
             (struct pollfd * fds, nfds_t count, struct timespec *time, const sigset_t *mask,
              size_t mask_bytes))
{
    if (mask && mask_bytes != KERNEL_SIGSET_BYTES)
        return sim_errno_result(EINVAL);
    if (poll(fds, count, 0) < 0) /* The array is bad. */
        return sim_errno_result(errno);
    return run_query(&(struct query){fds, count, .look = look_by_poll}, time, mask);
}

SIM_STAND_IN(SIM_PLAIN, int, ppoll,
             (struct pollfd * fds, nfds_t count, const struct timespec *time, const sigset_t *mask),
             (fds, count, time, mask))
{
    return (int)raw_ppoll(fds, count, COPY_OF(time), mask, KERNEL_SIGSET_BYTES);
}

SIM_STAND_IN(SIM_PLAIN, int, poll, (struct pollfd * fds, nfds_t count, int ms), (fds, count, ms))
{
    return simulated_ppoll(fds, count, FROM_MS(ms), NULL);
}

SIM_STAND_IN(SIM_PLAIN, int, __ppoll_chk,
             (struct pollfd * fds, nfds_t count, const struct timespec *time, const sigset_t *mask,
              size_t room),
             (fds, count, time, mask, room))
{
    if (room / sizeof *fds < count)
        __chk_fail();
    return simulated_ppoll(fds, count, time, mask);
}

SIM_STAND_IN(SIM_PLAIN, int, __poll_chk, (struct pollfd * fds, nfds_t count, int ms, size_t room),
             (fds, count, ms, room))
{
    return simulated___ppoll_chk(fds, count, FROM_MS(ms), NULL, room);
}

/* ---- select ---- */

/* For each of the three sets: what to ask of poll, and which answers count. */
static const struct {
    short asked, counted;
} sets[] = {{POLLIN, POLLIN | POLLHUP | POLLERR}, {POLLOUT, POLLOUT | POLLERR}, {POLLPRI, POLLPRI}};

static bool is_selected(const struct pollfd *polled, size_t set)
{
    return polled->events & sets[set].asked && polled->revents & sets[set].counted;
}

static int look_by_select(const struct query *query)
{
    int found = 0;

    if (look_by_poll(query) < 0)
        return -1;
    for (size_t i = 0; i < query->count; i++) {
        if (query->watched[i].revents & POLLNVAL) {
            errno = EBADF;
            return -1;
        }
        for (size_t set = 0; set < SIM_COUNT(sets); set++)
            found += is_selected(&query->watched[i], set);
    }
    return found;
}

/* A set may be larger than an fd_set, so FD_ISSET would not do. */
static short events_asked(unsigned long *const *words, int fd)
{
    int events = 0;

    for (size_t set = 0; set < SIM_COUNT(sets); set++)
        if (words[set] && words[set][fd / WORD_BITS] >> fd % WORD_BITS & 1)
            events |= sets[set].asked;
    return (short)events;
}

static int run_select(int limit, fd_set *reads, fd_set *writes, fd_set *urgent,
                      struct timespec *time, const sigset_t *mask)
{
    unsigned long *words[] = {(void *)reads, (void *)writes, (void *)urgent};
    struct pollfd watched[MOST_WATCHED];
    size_t count = 0;

    if (limit < 0)
        return sim_errno_result(EINVAL);
    for (int fd = 0; fd < limit; fd++) {
        if (!events_asked(words, fd))
            continue;
        require_room(count + 1);
        watched[count++] = (struct pollfd){.fd = fd, .events = events_asked(words, fd)};
    }

    int found = run_query(&(struct query){watched, count, .look = look_by_select}, time, mask);
    for (size_t set = 0; found >= 0 && set < SIM_COUNT(sets); set++) {
        if (!words[set])
            continue;
        memset(words[set], 0, ((size_t)limit + WORD_BITS - 1) / WORD_BITS * sizeof **words);
        for (const struct pollfd *polled = watched; polled < watched + count; polled++)
            if (is_selected(polled, set))
                words[set][polled->fd / WORD_BITS] |= 1ul << polled->fd % WORD_BITS;
    }
    return found;
}

SIM_STAND_IN(SIM_PLAIN, int, select,
             (int limit, fd_set *reads, fd_set *writes, fd_set *urgent, struct timeval *time),
             (limit, reads, writes, urgent, time))
{
    const long us_per_s = SIM_NS_PER_S / SIM_NS_PER_US;

    if (!time)
        return run_select(limit, reads, writes, urgent, NULL, NULL);
    if (time->tv_sec < 0 || time->tv_usec < 0)
        return sim_errno_result(EINVAL);

    struct timespec left = {SIM_MIN(time->tv_sec, LONG_MAX / 2) + time->tv_usec / us_per_s,
                            time->tv_usec % us_per_s * SIM_NS_PER_US};
    int found = run_select(limit, reads, writes, urgent, &left, NULL);

    *time = (struct timeval){left.tv_sec, left.tv_nsec / SIM_NS_PER_US};
    return found;
}

SIM_STAND_IN(SIM_PLAIN, int, pselect,
             (int limit, fd_set *reads, fd_set *writes, fd_set *urgent, const struct timespec *time,
              const sigset_t *mask),
             (limit, reads, writes, urgent, time, mask))
{
    return run_select(limit, reads, writes, urgent, COPY_OF(time), mask);
}

struct sized_mask {
    const sigset_t *set;
    size_t bytes;
};

SIM_RAW_FORM(SIM_PLAIN, pselect6,
             (int limit, fd_set *reads, fd_set *writes, fd_set *urgent, struct timespec *time,
              const struct sized_mask *mask))
{
    if (mask && mask->set && mask->bytes != KERNEL_SIGSET_BYTES)
        return sim_errno_result(EINVAL);
    return run_select(limit, reads, writes, urgent, time, mask ? mask->set : NULL);
}

/* ---- epoll ---- */

SIM_FILE_STAND_IN(SIM_PLAIN, false, int, epoll_create1, (int flags), (flags))
{
    struct sim_file *file = sim_file_new(SIM_EPOLL);

    return sim_descriptor_add(epoll_create1(flags), file);
}

SIM_FILE_STAND_IN(SIM_PLAIN, false, int, epoll_create, (int size), (size))
{
    return size > 0 ? simulated_epoll_create1(0) : sim_errno_result(EINVAL);
}

SIM_STAND_IN(SIM_PLAIN, int, epoll_ctl, (int set, int operation, int fd, struct epoll_event *event),
             (set, operation, fd, event))
{
    sim_file_of(set);
    sim_file_of(fd);

    int returned = (int)sim_real_result(epoll_ctl(set, operation, fd, event));
    sim_files_changed();
    return returned;
}

static int look_by_epoll(const struct query *query)
{
    return epoll_wait(query->watched->fd, query->events, query->most_events, 0);
}

SIM_STAND_IN(SIM_PLAIN, int, epoll_pwait2,
             (int set, struct epoll_event *events, int most, const struct timespec *time,
              const sigset_t *mask),
             (set, events, most, time, mask))
{
    struct query query = {&(struct pollfd){.fd = set, .events = POLLIN}, 1, look_by_epoll, events,
                          most};
    /* Unlike poll, it heeds no signal unless it would wait. */
    bool at_once = time && !time->tv_sec && !time->tv_nsec;

    return run_query(&query, COPY_OF(time), at_once ? NULL : mask);
}

SIM_STAND_IN(SIM_PLAIN, int, epoll_pwait,
             (int set, struct epoll_event *events, int most, int ms, const sigset_t *mask),
             (set, events, most, ms, mask))
{
    return simulated_epoll_pwait2(set, events, most, FROM_MS(ms), mask);
}

SIM_STAND_IN(SIM_PLAIN, int, epoll_wait, (int set, struct epoll_event *events, int most, int ms),
             (set, events, most, ms))
{
    return simulated_epoll_pwait(set, events, most, ms, NULL);
}
