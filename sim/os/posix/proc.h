/* The part of /proc that describes the process's threads. */
#ifndef SIM_OS_PROC_H
#define SIM_OS_PROC_H

#include "descriptors.h"

#include <sys/uio.h>

/* What a guest's path means. */
struct sim_path {
    enum sim_file_kind kind; /* SIM_ORDINARY unless the simulator makes what is in it */
    bool refused;            /* it tells the real time or load */
    pid_t tid;               /* the thread that it lies under, living or not, or 0 */
    void (*describe)(struct sim_text *out, const struct sim_thread *thread, bool whole_process);
    const char *real; /* for the real kernel: the same file, or one with the same mode */
    char buffer[PATH_MAX];
};

/* `folder` is as for openat. */
void sim_path_resolve(int folder, const char *path, struct sim_path *resolved);
/* For a wrapper that stays in its caller's mode: the path to give the real call. */
const char *sim_path_redirect(const char *path, struct sim_path *storage);
#define SIM_REAL_PATH(path) sim_path_redirect(path, &(struct sim_path){0})
/* Says whether what is found there depends on what other threads do. */
bool sim_path_is_point(int folder, const char *path);

/* For a path that is not ordinary. Returns a real descriptor and its file, or -1 with the real
 * errno set. */
int sim_proc_open(const struct sim_path *path, int flags, struct sim_file **file);
/* Brings the text up to date, as Linux does for a read at offset 0. Fails if the thread has ended.
 */
bool sim_proc_refresh(int fd, const struct sim_file *file);
ssize_t sim_proc_write(const struct sim_file *file, const struct iovec *parts, int count);
unsigned sim_proc_thread_count(void);

/* In paths.c: opens as openat does, for the guest. */
int sim_path_open(int folder, const char *path, int flags, mode_t mode);

#endif
