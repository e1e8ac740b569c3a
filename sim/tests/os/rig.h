/* Runs a function in the simulated OS, and keeps what happened. */
#ifndef RIG_H
#define RIG_H

#include "sim/os.h"

#define US UINT64_C(1000)
#define MS UINT64_C(1000000)

/* Runs statements as guest code. */
#define GUEST(...)         \
    do {                   \
        sim_guest_enter(); \
        __VA_ARGS__;       \
        sim_guest_leave(); \
    } while (0)

enum {
    RIG_TICKS_KEPT = 64
};

extern struct rig {
    struct sim_os_result result;
    uint64_t counts[SIM_OS_EVENT_COUNT];
    char texts[SIM_OS_EVENT_COUNT][400]; /* of the last event of each kind */
    struct {
        uint64_t at_ns;
        uint32_t thread_id;
    } ticks[RIG_TICKS_KEPT]; /* the first entries into a handler */
} rig;

/* Both assert that every signal which was raised is accounted for. */
void rig_run(struct sim_os_config config, void (*host)(void));
void rig_run_guest(struct sim_os_config config, void (*guest)(void));

/* Runs the guest on the default schedule and on many random ones. It must finish and tidy up. */
void rig_run_guest_every_way(void (*guest)(void));

/* A chooser that takes every default, and counts the points in stand-ins in an int. */
size_t rig_count_calls(void *count, const struct sim_choice *choice);

struct sim_thread *rig_spawn(const char *name, void (*host)(void));
/* From host code: installs a handler for SIGPROF, or one that does nothing if it is NULL. */
void rig_handle(void (*handler)(int));

#endif
