/* tick,PC,TIME,IS_EXTERNAL,TOS_OR_CALLBACK,STATE[,overflow][,ADDRESS]... */
#include "v8log/read/importer.h"

enum {
    STATE_MAX = 63
};

#define TIME_MAX_US (INT64_MAX / 2000)

/* Old logs give a frame as its distance from the last that was given so, or from the pc. */
static bool relative_field(struct span *fields, uintptr_t *base, uintptr_t *address)
{
    bool back = take_char(fields, '-');
    uintptr_t distance;

    if (!back && !take_char(fields, '+'))
        return false;
    take_text(fields, "0x");
    if (!take_hex(fields, &distance))
        return false;
    *address = *base += back ? -distance : distance;
    return take_end(fields);
}

/* Leaves them in the importer's stack, after a place for the pc. A tick in a hot loop has the
 * callers of the one before, which are still there. */
static bool read_callers(struct importer *importer, struct span fields, uintptr_t base)
{
    struct span text = fields;
    bool absolute = true;

    if (importer->callers.count > 0 && span_length(text) == importer->callers.count &&
        memcmp(text.at, importer->callers.items, span_length(text)) == 0)
        return true;
    sim_text_clear(&importer->callers);
    /* A frame takes at least two characters. */
    SIM_RESERVE(importer->stack, span_length(fields) / 2 + 2);

    uintptr_t *next = importer->stack.items + 1;
    for (; fields.at < fields.end; next++) {
        absolute &= *fields.at == '0';
        if (*fields.at == '0' ? !address_field(&fields, next)
                              : !relative_field(&fields, &base, next))
            return false;
    }
    importer->stack.count = (size_t)(next - importer->stack.items);
    if (absolute)
        sim_text_append(&importer->callers, text.at, span_length(text));
    return true;
}

static bool read_addresses(struct importer *importer, struct span fields, uintptr_t pc,
                           struct prof_raw_tick *tick)
{
    if (!read_callers(importer, fields, pc))
        return false;
    importer->stack.items[0] = pc;
    tick->addresses = importer->stack.items;
    tick->count = importer->stack.count;
    tick->truncated = tick->count - 1 == V8_CALLERS_MAX;
    return true;
}

bool read_tick(struct importer *importer, struct span fields)
{
    const struct dialect *dialect = importer->dialect;
    uintptr_t pc, callback;
    uint64_t time_us, external, state;

    if (!address_field(&fields, &pc) || !decimal_field(&fields, &time_us) ||
        !decimal_field(&fields, &external) || !address_field(&fields, &callback) ||
        !decimal_field(&fields, &state) || time_us > TIME_MAX_US || external > 1 ||
        state > STATE_MAX || (dialect->states && state >= dialect->state_count))
        return false;
    if (dialect->states)
        state = dialect->states[state];

    bool overflow = take_text(&fields, "overflow");
    struct prof_raw_tick tick = {.time_ns = time_us * 1000,
                                 .state = (uint8_t)state,
                                 .outside = state != V8_JS,
                                 .idle = state == V8_IDLE || state == V8_IDLE_EXTERNAL};
    if ((overflow && !take_end(&fields)) ||
        !read_addresses(importer, fields, external ? callback : pc, &tick))
        return false;
    /* Where in the C library a thread waits says less than that it is idle. */
    if (tick.idle && tick.count == 1 && libraries_find(&importer->libraries, tick.addresses[0]))
        tick.count = 0;
    importer->latest_tick_us = time_us;
    importer->overflows += overflow;
    importer->failed_ticks += pc == 0 && !external && tick.count == 1 && state == V8_OTHER;
    return core_accepts(prof_replay_tick(importer->isolate, &tick));
}
