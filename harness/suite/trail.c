#include "suite/trail.h"

#include "workers/scratch.h"

#include <errno.h>
#include <string.h>

/* The file holds records, each after its size: the events, an empty one, and the golden. An event
 * is this, and then its thread, kind and detail, each with its terminator. */
struct event_head {
    uint64_t time_ns;
    struct sim_place place;
    uint32_t padding; /* named, so that it is zero */
};

static bool note(struct trail *trail, bool worked)
{
    if (!worked && !trail->error)
        trail->error = errno ? errno : EIO;
    return !trail->error;
}

bool trail_open(struct trail *trail)
{
    *trail = (struct trail){.file = scratch_open()};
    return note(trail, trail->file != NULL);
}

void trail_close(struct trail *trail)
{
    if (trail->file)
        fclose(trail->file);
    sim_text_free(&trail->first);
    sim_text_free(&trail->second);
}

static void write_record(struct trail *trail, const char *bytes, size_t size)
{
    note(trail, fwrite(&size, sizeof size, 1, trail->file) == 1 &&
                    fwrite(bytes, 1, size, trail->file) == size);
}

static void read_record(struct trail *trail, struct sim_text *record)
{
    size_t size = 0;
    char block[512];

    sim_text_clear(record);
    note(trail, fread(&size, sizeof size, 1, trail->file) == 1);
    while (!trail->error && record->count < size) {
        size_t count = size - record->count < sizeof block ? size - record->count : sizeof block;

        if (note(trail, fread(block, count, 1, trail->file) == 1))
            sim_text_append(record, block, count);
    }
}

static void pack(struct sim_text *packed, const struct run_event *event)
{
    struct event_head head = {.time_ns = event->time_ns, .place = event->place};

    sim_text_clear(packed);
    sim_text_append(packed, (const char *)&head, sizeof head);
    sim_text_append(packed, event->thread, strlen(event->thread) + 1);
    sim_text_append(packed, event->kind, strlen(event->kind) + 1);
    sim_text_append(packed, event->detail, strlen(event->detail) + 1);
}

void trail_record(void *data, const struct run_event *event)
{
    struct trail *trail = data;

    pack(&trail->first, event);
    write_record(trail, trail->first.items, trail->first.count);
}

bool trail_end_first(struct trail *trail, const char *golden)
{
    write_record(trail, "", 0);
    write_record(trail, golden, strlen(golden));
    return note(trail, fflush(trail->file) == 0);
}

bool trail_begin_second(struct trail *trail)
{
    /* Another process may have moved the offset, and a flush makes the stream forget it. */
    return note(trail, fflush(trail->file) == 0 && fseek(trail->file, 0, SEEK_SET) == 0);
}

static void compare_next(struct trail *trail)
{
    const struct sim_text *first = &trail->first, *second = &trail->second;

    read_record(trail, &trail->first);
    trail->event_count++;
    trail->differs = first->count != second->count ||
                     memcmp(sim_text_string(first), sim_text_string(second), first->count) != 0;
}

void trail_compare(void *data, const struct run_event *event)
{
    struct trail *trail = data;

    if (trail->differs)
        return;
    pack(&trail->second, event);
    compare_next(trail);
}

bool trail_end_second(struct trail *trail, struct sim_text *first_golden)
{
    if (!trail->differs) {
        sim_text_clear(&trail->second);
        compare_next(trail);
    }
    if (!trail->differs)
        read_record(trail, first_golden);
    return !trail->error;
}

struct sim_place trail_describe(struct sim_text *out, const struct sim_text *packed)
{
    struct event_head head = {0};

    if (packed->count == 0) {
        sim_text_add(out, "had ended\n");
        return head.place;
    }
    memcpy(&head, packed->items, sizeof head);
    sim_text_add_duration(out, head.time_ns);
    for (size_t at = sizeof head; at < packed->count; at += strlen(packed->items + at) + 1) {
        sim_text_add(out, packed->items[at] ? " " : "");
        sim_text_add_printable(out, packed->items + at);
    }
    if (head.place.line)
        sim_text_printf(out, " (line %u)", head.place.line);
    sim_text_add(out, "\n");
    return head.place;
}
