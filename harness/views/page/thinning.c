#include "views/page/thinning.h"

#include "sim/random.h"

bool thinning_keeps(uint64_t ordinal, unsigned level)
{
    /* A knock-out: at each level, one of two neighbours goes on. */
    for (unsigned round = 0; round < level; round++, ordinal >>= 1)
        if ((ordinal ^ sim_mix((ordinal >> 1) * 64 + round)) & 1)
            return false;
    return true;
}

static uint64_t end_of_first(const struct spans *spans, size_t count)
{
    return count ? spans->items[count - 1].end_ns : spans->start_ns;
}

/* Of two that merge, each wins as often as its length deserves, so that shares stay fair. */
static void append(struct spans *spans, struct span span)
{
    if (spans->count > 0) {
        struct span *last = SIM_LAST(*spans);
        uint64_t last_ns = last->end_ns - end_of_first(spans, spans->count - 1);
        uint64_t ns = span.end_ns - last->end_ns;

        if (last->stack == span.stack || (last_ns < spans->grain_ns && ns < spans->grain_ns)) {
            if (sim_mix(span.end_ns) % (last_ns + ns) < ns)
                last->stack = span.stack;
            last->end_ns = span.end_ns;
            return;
        }
    }
    *SIM_PUSH(*spans) = span;
}

static void coarsen(struct spans *spans)
{
    size_t count = spans->count;

    spans->grain_ns = spans->grain_ns > UINT64_MAX / 2 ? UINT64_MAX
                      : spans->grain_ns                ? spans->grain_ns * 2
                                                       : 1000;
    spans->count = 0;
    for (size_t i = 0; i < count; i++)
        append(spans, spans->items[i]);
}

void spans_add(struct spans *spans, uint32_t stack, uint64_t end_ns)
{
    if (end_ns <= end_of_first(spans, spans->count))
        return;
    append(spans, (struct span){end_ns, stack});
    if (spans->count > spans->most)
        while (spans->count > spans->most - spans->most / 4)
            coarsen(spans);
}
