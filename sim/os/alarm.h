/* Everything that is to happen at a later time: timeouts, timers and signals on their way. */
#ifndef SIM_OS_ALARM_H
#define SIM_OS_ALARM_H

#include "list.h"
#include "sim/os.h"

#define SIM_NEVER UINT64_MAX

/* Alarms of one instant fire by class, and then in the order in which they were set. */
enum sim_alarm_class {
    SIM_EARLY,
    SIM_LATE /* the end of a sim_spend or a sim_sleep */
};

struct sim_alarm {
    void (*fire)(struct sim_alarm *alarm);
    struct sim_thread *thread; /* whom it concerns, for a chooser to see */
    bool realtime;             /* it stands for a reading of CLOCK_REALTIME */

    /* For alarm.c. They start as zeros. */
    enum {
        SIM_UNSET,
        SIM_IN_QUEUE,
        SIM_IN_HEAP
    } where;
    struct sim_due {
        uint64_t at_ns;
        uint64_t rank; /* the class in the top bit, and then a sequence number */
    } due;
    union {
        struct sim_link in_queue;
        size_t heap_index;
    };
};

/* A time that has passed means now. */
void sim_alarm_set(struct sim_alarm *alarm, uint64_t at_ns, enum sim_alarm_class alarm_class);
void sim_alarm_cancel(struct sim_alarm *alarm); /* harmless if it is not set */
/* Moves the clock to the next alarm, and fires it. */
void sim_alarm_fire_next(void);
/* Moves those that stand for a reading of CLOCK_REALTIME, which has gone from one to another. */
void sim_alarms_follow_step(uint64_t from_ns, uint64_t to_ns);
void sim_alarms_reset(void);

/* When a guest's timeout or timer that is due at `at_ns` really fires. The jitter is a function of
 * the owner and the key alone, so it is the same however often anyone waits. */
uint64_t sim_alarm_delayed(uint64_t at_ns, uint64_t owner, uint64_t key);

static inline uint64_t sim_add_ns(uint64_t a, uint64_t b)
{
    return a > SIM_NEVER - b ? SIM_NEVER : a + b;
}

/* Returns `at_ns + (to_ns - from_ns)`, saturated at both ends. SIM_NEVER stays as it is. */
static inline uint64_t sim_shift_ns(uint64_t at_ns, uint64_t from_ns, uint64_t to_ns)
{
    if (to_ns >= from_ns || at_ns == SIM_NEVER)
        return sim_add_ns(at_ns, to_ns - from_ns);
    return at_ns > from_ns - to_ns ? at_ns - (from_ns - to_ns) : 0;
}

#endif
