/* Does in place what a fork does for a call: nothing that the call changes in this process lasts,
 * except in shared memory. Private memory, the break, new mappings, new descriptors and the umask
 * are put back. Resource limits, credentials and floating-point modes are not. */
#ifndef HARNESS_SNAPSHOT_H
#define HARNESS_SNAPSHOT_H

enum snapshot_end {
    SNAPSHOT_RESTORED,
    SNAPSHOT_UNAVAILABLE, /* the call was not made, and no later one will be */
    /* This call or an earlier one changed what cannot be put back. What the calls did is not to be
     * trusted, and the process must exit. */
    SNAPSHOT_SPOILED,
};

/* Maps what a simulation would, so that calls need not. It is best done before the fork. */
void snapshot_prepare(void);
/* After the fork and guard_start: spares a call that takes megabytes of heap most page faults. */
void snapshot_prepare_heap(void);
/* For a fresh fork with one real thread, which forks no more unless this is unavailable. */
enum snapshot_end snapshot_call(void (*call)(void *data), void *data);

#endif
