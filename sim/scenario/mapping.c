#include "mapping.h"

#include "sim/map.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    FEW_KEYS = 8 /* which are quicker to compare than to hash */
};

/* The entries of a mapping that have been taken so far. */
struct key_set {
    struct sim_entry *entries;
    uint32_t count;
    struct sim_names names; /* filled once they are more than a few */
};

/* Adds the entry, or returns the one that already has its key. */
static const struct sim_entry *take_entry(struct key_set *set, const struct sim_entry *entry)
{
    if (set->count < FEW_KEYS) {
        for (uint32_t i = 0; i < set->count; i++)
            if (strcmp(set->entries[i].key.text, entry->key.text) == 0)
                return &set->entries[i];
    } else {
        while (set->names.count < set->count)
            sim_names_add(&set->names, set->entries[set->names.count].key.text);

        size_t index = sim_names_add(&set->names, entry->key.text);
        if (index < set->count)
            return &set->entries[index];
    }
    set->entries[set->count++] = *entry;
    return NULL;
}

const char *sim_comma_advice(const char *after)
{
    size_t digits = strspn(after, "0123456789");

    if (digits != 3)
        return "write a decimal point, not a decimal comma";
    /* With no unit it is a count, which has no decimals. */
    return after[digits] ? "write thousands with no comma, and decimals with a point"
                         : "write thousands with no comma";
}

/* In flow style, {work: 1,5ms} is the two entries "work: 1" and "5ms". */
static bool split_by_comma(const struct sim_entry *before, const struct sim_entry *entry)
{
    const struct sim_node *number = &before->value;

    return number->kind == SIM_NODE_SCALAR && isdigit((unsigned char)*number->text) &&
           isdigit((unsigned char)*entry->key.text) && sim_node_is_blank(&entry->value) &&
           entry->key.place.line == number->place.line &&
           entry->key.place.column == number->place.column + number->place.width + 1;
}

bool sim_mapping_validate(const struct sim_node *mapping, const struct sim_source *source,
                          struct sim_text *errors)
{
    struct key_set set = {.entries = mapping->entries};
    bool valid = true;

    for (uint32_t i = 0; valid && i < mapping->count; i++) {
        const struct sim_entry *entry = &mapping->entries[i], *first;

        if (entry->key.kind != SIM_NODE_SCALAR)
            valid = SIM_REFUSE(errors, source, entry->key.place,
                               "a key must be text, not a list or a mapping");
        else if (i > 0 && split_by_comma(entry - 1, entry))
            valid = SIM_REFUSE(errors, source, entry[-1].value.place,
                               "the comma splits '%s,%s' in two; %s", entry[-1].value.text,
                               entry->key.text, sim_comma_advice(entry->key.text));
        else if ((first = take_entry(&set, entry)))
            valid = SIM_REFUSE(errors, source, entry->key.place,
                               "the key '%s' is repeated; it first stands on line %" PRIu32,
                               entry->key.text, first->key.place.line);
    }
    sim_names_free(&set.names);
    return valid;
}

void sim_mapping_merge(struct sim_node *mapping, const struct sim_node *others, uint32_t count,
                       size_t added, struct sim_arena *arena)
{
    struct key_set set = {
        .entries = sim_arena_alloc(arena, (mapping->count + added) * sizeof *set.entries)};

    for (uint32_t i = 0; i <= count; i++) {
        const struct sim_node *from = i == 0 ? mapping : &others[i - 1];

        for (uint32_t j = 0; j < from->count; j++)
            take_entry(&set, &from->entries[j]);
    }
    mapping->entries = set.entries;
    mapping->count = set.count;
    sim_names_free(&set.names);
}
