/* The list of samples, packed. Each is
 *
 *     varint  the change in the step between times, with its sign in the lowest bit
 *     varint  the node, above a bit that says whether the next two follow
 *     byte    the state
 *     byte    the tag
 *
 * so a steady train of ticks takes two or three bytes a sample, and a jittered one four to six. */
#include "model/storage.h"
#include "model/varint.h"

enum {
    SAMPLE_BYTES_MAX = 10 + 5 + 2
};

void report_profile_list(struct report_profile *profile, const struct report_sample *sample)
{
    struct report_profile_storage *storage = profile->storage;
    struct report_cursor *last = &storage->last;

    if (!report_reserve(&storage->packed, &storage->packed_capacity,
                        last->offset + SAMPLE_BYTES_MAX)) {
        profile->failed = true;
        return;
    }

    /* Unsigned arithmetic wraps, and wraps back on reading, so that any two times will do. */
    uint64_t previous_ns = last->sample.time_ns;
    uint64_t step_ns = sample->time_ns > previous_ns ? sample->time_ns - previous_ns : 0;
    uint64_t change = step_ns - (uint64_t)last->step_ns;
    bool labelled = sample->state != last->sample.state || sample->tag != last->sample.tag;
    uint8_t *at = storage->packed + last->offset;

    at = report_put_varint(at, change << 1 ^ -(change >> 63));
    at = report_put_varint(at, (uint64_t)sample->node << 1 | labelled);
    if (labelled) {
        *at++ = sample->state;
        *at++ = sample->tag;
    }
    *last = (struct report_cursor){*sample, (size_t)(at - storage->packed), (int64_t)step_ns};
    last->sample.time_ns = previous_ns + step_ns;
    profile->listed_count++;
}

bool report_profile_next(const struct report_profile *profile, struct report_cursor *cursor)
{
    const uint8_t *packed = profile->storage->packed;

    if (cursor->offset >= profile->storage->last.offset)
        return false;

    uint64_t change = report_take_varint(packed, &cursor->offset);
    uint64_t node = report_take_varint(packed, &cursor->offset);
    uint64_t step_ns = (uint64_t)cursor->step_ns + (change >> 1 ^ -(change & 1));

    cursor->step_ns = (int64_t)step_ns;
    cursor->sample.time_ns += step_ns;
    cursor->sample.node = (uint32_t)(node >> 1);
    if (node & 1) {
        cursor->sample.state = packed[cursor->offset++];
        cursor->sample.tag = packed[cursor->offset++];
    }
    return true;
}
