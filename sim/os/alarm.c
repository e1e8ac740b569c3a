#include "alarm.h"

#include "kernel.h"
#include "sim/memory.h"
#include "sim/random.h"

struct entry {
    struct sim_due due; /* a copy, since each alarm lies on another thread's stack */
    struct sim_alarm *alarm;
};

/* Most alarms are set in the order in which they will fire, and just join the queue of their class.
 * The rest go in a heap. */
static struct sim_link *queues[SIM_LATE + 1];
static SIM_ARRAY(struct entry) heap;
static uint64_t sequence;

static bool before(struct sim_due a, struct sim_due b)
{
    return a.at_ns != b.at_ns ? a.at_ns < b.at_ns : a.rank < b.rank;
}

/* ---- The heap ---- */

static void put(size_t index, struct entry entry)
{
    heap.items[index] = entry;
    entry.alarm->heap_index = index;
}

/* Moves a hole up or down to where the entry belongs, and fills it. */
static void settle(size_t hole, struct entry entry)
{
    for (; hole > 0 && before(entry.due, heap.items[(hole - 1) / 2].due); hole = (hole - 1) / 2)
        put(hole, heap.items[(hole - 1) / 2]);
    for (size_t child; (child = 2 * hole + 1) < heap.count; hole = child) {
        if (child + 1 < heap.count && before(heap.items[child + 1].due, heap.items[child].due))
            child++;
        if (!before(heap.items[child].due, entry.due))
            break;
        put(hole, heap.items[child]);
    }
    put(hole, entry);
}

static void add_to_heap(struct sim_alarm *alarm)
{
    alarm->where = SIM_IN_HEAP;
    SIM_RESERVE(heap, heap.count + 1);
    settle(heap.count++, (struct entry){alarm->due, alarm});
}

/* ---- Alarms, wherever they are ---- */

static struct sim_alarm *alarm_of(struct sim_link *link)
{
    return SIM_OWNER(link, struct sim_alarm, in_queue);
}

static inline void find_next(void)
{
    struct sim_alarm *next = heap.count ? heap.items[0].alarm : NULL;

    for (size_t i = 0; i < SIM_COUNT(queues); i++)
        if (queues[i] && (!next || before(alarm_of(queues[i])->due, next->due)))
            next = alarm_of(queues[i]);
    sim_kernel.next_alarm = next;
}

static inline void withdraw(struct sim_alarm *alarm)
{
    if (alarm->where == SIM_IN_QUEUE)
        sim_list_remove(&queues[alarm->due.rank >> 63], &alarm->in_queue);
    else if (alarm->heap_index < --heap.count)
        settle(alarm->heap_index, heap.items[heap.count]);
    alarm->where = SIM_UNSET;
    find_next();
}

void sim_alarm_cancel(struct sim_alarm *alarm)
{
    if (alarm->where != SIM_UNSET)
        withdraw(alarm);
}

void sim_alarm_set(struct sim_alarm *alarm, uint64_t at_ns, enum sim_alarm_class alarm_class)
{
    struct sim_link **queue = &queues[alarm_class];

    sim_alarm_cancel(alarm);
    if (at_ns == SIM_NEVER)
        return;
    alarm->due.at_ns = SIM_MAX(at_ns, sim_kernel.now_ns);
    alarm->due.rank = (uint64_t)alarm_class << 63 | sequence++;
    if (!sim_kernel.next_alarm || before(alarm->due, sim_kernel.next_alarm->due))
        sim_kernel.next_alarm = alarm;
    if (*queue && alarm->due.at_ns < alarm_of((*queue)->previous)->due.at_ns) {
        add_to_heap(alarm);
    } else {
        alarm->where = SIM_IN_QUEUE;
        sim_list_append(queue, &alarm->in_queue);
    }
}

void sim_alarm_fire_next(void)
{
    struct sim_alarm *alarm = sim_kernel.next_alarm;

    sim_kernel.now_ns = alarm->due.at_ns;
    sim_kernel.stalled_waits = 0;
    sim_pulse_beat();
    withdraw(alarm);
    alarm->fire(alarm);
}

void sim_alarms_follow_step(uint64_t from_ns, uint64_t to_ns)
{
    SIM_AUTO SIM_ARRAY(struct sim_alarm *) all = {0};

    while (sim_kernel.next_alarm)
        withdraw(*SIM_PUSH(all) = sim_kernel.next_alarm);
    SIM_EACH (each, all) {
        if ((*each)->realtime)
            (*each)->due.at_ns =
                SIM_MAX(sim_shift_ns((*each)->due.at_ns, to_ns, from_ns), sim_kernel.now_ns);
        add_to_heap(*each);
    }
    find_next();
}

void sim_alarms_reset(void)
{
    memset(queues, 0, sizeof queues);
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
