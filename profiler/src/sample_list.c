#include "sample_list.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLE_BYTES_MAX (10 + 5 + 2)
#define MORE 0x80u

static bool make_room(struct prof_sample_list *list)
{
    size_t capacity = list->grown ? list->capacity : sizeof list->first;

    if (capacity - list->size >= SAMPLE_BYTES_MAX)
        return true;

    uint8_t *grown = realloc(list->grown, 2 * capacity);

    if (!grown)
        return false;
    list->grown = list->grown ? grown : memcpy(grown, list->first, list->size);
    list->capacity = 2 * capacity;
    return true;
}

static uint8_t *put_varint(uint8_t *at, uint64_t value)
{
    for (; value >= MORE; value >>= 7)
        *at++ = (uint8_t)(value | MORE);
    *at++ = (uint8_t)value;
    return at;
}

static uint64_t take_varint(const uint8_t **at)
{
    uint64_t value = 0;

    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;

        value |= (uint64_t)(byte & ~MORE) << shift;
        if (byte < MORE)
            return value;
    }
}

bool prof_sample_list_add(struct prof_sample_list *list, uint64_t time_ns, uint32_t node,
                          uint8_t state, uint8_t tag)
{
    if (!make_room(list))
        return false;

    uint8_t *start = list->grown ? list->grown : list->first, *at = start + list->size;
    uint64_t delta_ns = time_ns > list->time_ns ? time_ns - list->time_ns : 0;
    bool changed = state != list->state || tag != list->tag;

    at = put_varint(at, delta_ns);
    at = put_varint(at, (uint64_t)node << 1 | changed);
    if (changed) {
        *at++ = list->state = state;
        *at++ = list->tag = tag;
    }
    list->time_ns += delta_ns;
    list->size = (size_t)(at - start);
    return true;
}

/* The cursor's place holds the offset, and its own copy of what the next sample builds on. */
enum {
    OFFSET,
    TIME_NS,
    STATE,
    TAG
};

bool prof_sample_list_next(const struct prof_sample_list *list, struct prof_cursor *cursor)
{
    uint64_t *place = cursor->place;

    if (place[OFFSET] >= list->size)
        return false;

    const uint8_t *start = list->grown ? list->grown : list->first, *at = start + place[OFFSET];
    place[TIME_NS] += take_varint(&at);
    uint64_t word = take_varint(&at);
    if (word & 1) {
        place[STATE] = *at++;
        place[TAG] = *at++;
    }
    place[OFFSET] = (uint64_t)(at - start);
    cursor->time_ns = place[TIME_NS];
    cursor->node = (uint32_t)(word >> 1);
    cursor->state = (uint8_t)place[STATE];
    cursor->tag = (uint8_t)place[TAG];
    return true;
}
