#include "alarm.h"

#include "kernel.h"
#include "sim/memory.h"
#include "sim/random.h"

struct entry {
    uint64_t at_ns;
    uint64_t rank; /* the class in the top bit, and then a sequence number */
    struct sim_alarm *alarm;
};

static SIM_ARRAY(struct entry) heap;
static uint64_t sequence;

static bool before(const struct entry *a, const struct entry *b)
{
    return a->at_ns != b->at_ns ? a->at_ns < b->at_ns : a->rank < b->rank;
}

static void put(size_t index, struct entry entry)
{
    heap.items[index] = entry;
    entry.alarm->position = index + 1;
    if (index == 0)
        sim_kernel.next_alarm = entry.alarm;
}

/* Moves a hole up or down to where the entry belongs, and fills it. */
static inline void settle(size_t hole, struct entry entry)
{
    for (; hole > 0 && before(&entry, &heap.items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        put(hole, heap.items[(hole - 1) / 2]);
    for (size_t child; (child = 2 * hole + 1) < heap.count; hole = child) {
        if (child + 1 < heap.count && before(&heap.items[child + 1], &heap.items[child]))
            child++;
        if (!before(&heap.items[child], &entry))
            break;
        put(hole, heap.items[child]);
    }
    put(hole, entry);
}

void sim_alarm_cancel(struct sim_alarm *alarm)
{
    size_t position = alarm->position;

    if (!position)
        return;
    alarm->position = 0;
    if (position <= --heap.count)
        settle(position - 1, heap.items[heap.count]);
    if (heap.count == 0)
        sim_kernel.next_alarm = NULL;
}

void sim_alarm_set(struct sim_alarm *alarm, uint64_t at_ns, enum sim_alarm_class alarm_class)
{
    sim_alarm_cancel(alarm);
    if (at_ns == SIM_NEVER)
        return;
    SIM_RESERVE(heap, heap.count + 1);
    settle(heap.count++, (struct entry){at_ns < sim_kernel.now_ns ? sim_kernel.now_ns : at_ns,
                                        (uint64_t)alarm_class << 63 | sequence++, alarm});
}

void sim_alarm_fire_next(void)
{
    struct sim_alarm *alarm = heap.items[0].alarm;

    sim_kernel.now_ns = heap.items[0].at_ns;
    sim_kernel.stalled_waits = 0;
    sim_pulse_beat();
    sim_alarm_cancel(alarm);
    alarm->fire(alarm);
}

void sim_alarms_follow_step(uint64_t from_ns, uint64_t to_ns)
{
    size_t count = heap.count;

    /* Each goes back into the heap that those before it have formed. */
    for (heap.count = 0; heap.count < count;) {
        struct entry entry = heap.items[heap.count];

        if (entry.alarm->realtime)
            entry.at_ns = SIM_MAX(sim_shift_ns(entry.at_ns, to_ns, from_ns), sim_kernel.now_ns);
        settle(heap.count++, entry);
    }
}

void sim_alarms_reset(void)
{
    heap.count = 0;
    sequence = 0;
}

uint64_t sim_alarm_delayed(uint64_t at_ns, uint64_t owner, uint64_t key)
{
    const struct sim_os_config *config = &sim_kernel.config;

    if (config->jitter_ns) {
        struct sim_random random =
            sim_random_stream(config->seed, SIM_FOR_JITTER, sim_mix(owner) + key);

        at_ns = sim_add_ns(at_ns, sim_random_below(&random, sim_add_ns(config->jitter_ns, 1)));
    }
    if (config->granularity_ns && at_ns % config->granularity_ns)
        at_ns = sim_add_ns(at_ns, config->granularity_ns - at_ns % config->granularity_ns);
    return at_ns;
}
