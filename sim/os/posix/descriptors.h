/* The guest's file descriptors. The real kernel holds every object, so capacities, flags and
 * epoll's rules are its own. It is only ever asked what can be done at once: all waiting is
 * simulated. */
#ifndef SIM_OS_DESCRIPTORS_H
#define SIM_OS_DESCRIPTORS_H

#include "libraries.h"
#include "stand_in.h"

#include <dirent.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    SIM_LINK_BYTES = 128
};

enum sim_file_kind {
    SIM_ORDINARY, /* never makes anyone wait */
    SIM_FOREIGN,  /* leads out of the process: a terminal, a socket, an inherited pipe */
    SIM_RANDOM,
    SIM_TASK_FOLDER,   /* /proc/self/task */
    SIM_THREAD_FOLDER, /* /proc/self/task/TID */
    SIM_PROC_FILE,     /* a memfd that holds the text */
    /* From here on, threads can wait for each other through it. */
    SIM_PIPE,
    SIM_EVENTFD,
    SIM_TIMERFD, /* an eventfd that an alarm writes to */
    SIM_EPOLL
};

/* What a descriptor and its duplicates share, and both ends of a pipe. */
struct sim_file {
    enum sim_file_kind kind;
    unsigned descriptors;

    struct sim_file_timer {
        struct sim_alarm alarm;
        int feed; /* the alarm's own descriptor */
        clockid_t clock;
        uint64_t expiry_ns, interval_ns; /* by the simulator's clock; SIM_NEVER if it is off */
    } timer;

    pid_t tid; /* whom it describes, or 0 for the process */
    void (*describe)(struct sim_text *out, const struct sim_thread *thread, bool whole_process);
    struct sim_text entries; /* what readdir has fetched */
    size_t entries_read;
    long told; /* for telldir */
};

/* Returns NULL if the descriptor is not open. */
struct sim_file *sim_file_of(int fd);
bool sim_file_is_waitable(int fd);
enum sim_file_kind sim_file_kind_of(const struct stat *status); /* one of the first three */
struct sim_file *sim_file_new(enum sim_file_kind kind);

/* Records a descriptor that a real call has made for the guest, and returns it. A NULL file is
 * whatever fstat says. If the call failed, this passes its errno on. */
int sim_descriptor_add(int fd, struct sim_file *file);
/* If the guest leaves the descriptor open, it is to be closed through this stream or folder. With
 * neither, its owner is about to close it. */
void sim_descriptor_set_owner(int fd, FILE *stream, DIR *folder);
/* For one that is about to be closed. */
void sim_descriptor_forget(int fd);
/* Puts `with`, which stays open, in the place of a descriptor from before the run, until it ends.
 */
void sim_descriptor_replace(int fd, int with, struct sim_file *file);
/* A call that waits keeps its file open, as in Linux, through a duplicate out of the guest's way.
 */
int sim_descriptor_hold(int fd);
void sim_descriptor_release(int held);
int sim_descriptor_duplicate_aside(int fd); /* such a duplicate, unrecorded */
void sim_descriptors_finish(struct sim_os_result *result);

/* ---- adoption.c ---- */

/* Gives the run a copy of its own of a file that was made before it, since forks share the real
 * one. Says whether it is such a file. */
bool sim_adopt(int fd);
/* Marks a real eventfd that was made with EFD_SEMAPHORE, which Linux shows only since 6.5. */
void sim_mark_semaphore(int fd);
/* The start of where /proc says that the descriptor leads, or "". */
void sim_descriptor_link(int fd, char link[SIM_LINK_BYTES]);
/* Calls back for each descriptor in an epoll set. */
void sim_epoll_each(int fd, void (*visit)(int set, int member, uint32_t events, uint64_t data),
                    int set);

/* ---- polling.c ---- */

/* Waits once for held descriptors. Returns 0 if it is worth looking again, ETIMEDOUT, or EINTR with
 * the signal not yet taken. A deadline of 0 does not wait. */
int sim_files_await(struct pollfd *held, size_t count, uint64_t deadline_ns);
/* After that EINTR: takes the signals, and says whether none of these kinds of handler ran. */
bool sim_files_restart(unsigned interrupted_by);
void sim_files_changed(void);
void sim_files_refuse_if_foreign(int fd);
void sim_polling_reset(void);

/* ---- timerfd.c ---- */

/* Makes a timer of an eventfd. With an interval, it has been running since time 0. */
struct sim_file *sim_timerfd_new(int fd, clockid_t clock, uint64_t interval_ns);
/* For a read that found it expired: returns how many times, and sets it going again. */
uint64_t sim_timerfd_collect(struct sim_file_timer *timer);
void sim_timerfd_stop(struct sim_file_timer *timer);

/* ---- Stand-ins that are points only for some arguments ---- */

struct sim_call sim_file_call_begin(const char *name, const void *site, enum sim_call_kind kind);
void sim_file_call_pass_point(void);
void sim_file_call_end(struct sim_call outer, bool was_point);

/* Like SIM_STAND_IN. `is_point` runs as host code. */
#define SIM_FILE_STAND_IN(kind, is_point, type, name, parameters, arguments) \
    SIM_BODY(sim_body_##name, kind, type, simulated_##name, parameters);     \
    SIM_WRAPPER(type, name, parameters)                                      \
    {                                                                        \
        const void *site = __builtin_return_address(0);                      \
        if (sim_mode != SIM_GUEST || sim_is_linked_sanitizer(site))          \
            return __real_##name arguments;                                  \
        struct sim_call outer = sim_file_call_begin(#name, site, kind);      \
        bool point = (is_point);                                             \
        if (point)                                                           \
            sim_file_call_pass_point();                                      \
        type returned = simulated_##name arguments;                          \
        sim_file_call_end(outer, point);                                     \
        return returned;                                                     \
    }                                                                        \
    static type simulated_##name parameters

/* For a name that libc gives to the same function, such as open64. */
#define SIM_ALIAS(other, name) \
    extern __typeof__(__wrap_##name) __wrap_##other __attribute__((alias("__wrap_" #name)))

/* What a _FORTIFY_SOURCE form calls when the buffer is too small. */
_Noreturn void __chk_fail(void);

#endif
