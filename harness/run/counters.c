#include "run/counters.h"

run_counter_list counters_create(const struct profsim_adapter *adapter)
{
    static const char *const os_names[OS_COUNTER_COUNT] = {"os_raised", "os_merged", "os_discarded",
                                                           "os_delivered"};
    size_t count = OS_COUNTER_COUNT;

    while (adapter->counters && adapter->counters[count - OS_COUNTER_COUNT])
        count++;

    struct run_counter *items = sim_resize(NULL, count, sizeof *items);

    for (size_t i = 0; i < count; i++)
        items[i] = (struct run_counter){
            .name = i < OS_COUNTER_COUNT ? os_names[i] : adapter->counters[i - OS_COUNTER_COUNT]};
    return (run_counter_list){items, count, count};
}

struct run_counter *counters_find(const run_counter_list *counters, const char *name)
{
    /* Most adapters pass the very string that they listed. */
    for (size_t i = OS_COUNTER_COUNT; i < counters->count; i++)
        if (counters->items[i].name == name)
            return &counters->items[i];
    for (size_t i = OS_COUNTER_COUNT; i < counters->count; i++)
        if (strcmp(counters->items[i].name, name) == 0)
            return &counters->items[i];
    return NULL;
}

uint64_t counters_unreported_losses(const run_counter_list *counters)
{
    uint64_t sum = 0;

    SIM_EACH (counter, *counters)
        if (strncmp(counter->name, LOSS_PREFIX, strlen(LOSS_PREFIX)) == 0 &&
            counter->count > counter->losses)
            sum += counter->count - counter->losses;
    return sum;
}
