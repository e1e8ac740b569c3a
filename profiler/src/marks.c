#include "marks.h"

#include <stdlib.h>
#include <string.h>

struct mark {
    struct prof_link link;
    const struct prof_array *list; /* a node's deopts or allocations */
    size_t index;                  /* in that */
    size_t frame_bytes;
    char bytes[]; /* a deopt's frames, and then the text */
};

struct key {
    const struct prof_tree_node *node;
    const void *frames;
    size_t frame_bytes;
    const char *text;
};

static const char *text_of(const struct mark *mark)
{
    return mark->bytes + mark->frame_bytes;
}

static uint64_t hash_of(const struct key *key)
{
    uint64_t hash = prof_hash_mix_text(key->node->id, key->text);

    for (size_t i = 0; i < key->frame_bytes; i++)
        hash = prof_hash_mix(hash, ((const unsigned char *)key->frames)[i]);
    return hash;
}

/* A new mark gets an item of zeros at the end of the list. */
static const struct mark *find_or_add(struct prof_hash_table *marks, struct prof_array *list,
                                      size_t item_bytes, const struct key *key)
{
    uint64_t hash = hash_of(key);
    size_t text_bytes = strlen(key->text) + 1;
    struct mark *mark;

    for (struct prof_link *at = prof_hash_table_chain(marks, hash); at; at = at->next) {
        mark = (struct mark *)at;
        if (mark->list == list && mark->frame_bytes == key->frame_bytes &&
            strcmp(text_of(mark), key->text) == 0 &&
            memcmp(mark->bytes, key->frames, key->frame_bytes) == 0)
            return mark;
    }
    if (!prof_array_reserve(list, 1, item_bytes) ||
        !(mark = malloc(sizeof *mark + key->frame_bytes + text_bytes)))
        return NULL;
    *mark = (struct mark){.list = list, .index = list->count++, .frame_bytes = key->frame_bytes};
    memcpy(mark->bytes, key->frames, key->frame_bytes);
    memcpy(mark->bytes + key->frame_bytes, key->text, text_bytes);
    memset((char *)list->items + mark->index * item_bytes, 0, item_bytes);
    prof_hash_table_add(marks, &mark->link, hash);
    return mark;
}

bool prof_marks_add_deopt(struct prof_hash_table *marks, struct prof_tree_node *node,
                          const char *reason, const struct prof_deopt_point *point)
{
    struct key key = {node, point->frames, point->depth * sizeof *point->frames, reason};
    const struct mark *mark = find_or_add(marks, &node->deopts, sizeof(struct prof_deopt), &key);

    if (!mark)
        return false;

    struct prof_deopt *deopt = (struct prof_deopt *)node->deopts.items + mark->index;
    *deopt = (struct prof_deopt){.frames = (const void *)mark->bytes,
                                 .reason = text_of(mark),
                                 .depth = point->depth,
                                 .count = deopt->count + 1};
    return true;
}

bool prof_marks_add_allocation(struct prof_hash_table *marks, struct prof_tree_node *node,
                               const char *class_name, uint64_t bytes)
{
    struct key key = {node, .frames = "", .text = class_name};
    const struct mark *mark =
        find_or_add(marks, &node->allocations, sizeof(struct prof_allocations), &key);

    if (!mark)
        return false;

    struct prof_allocations *all = (struct prof_allocations *)node->allocations.items + mark->index;
    all->class_name = text_of(mark);
    all->count++;
    all->bytes += bytes;
    return true;
}

void prof_marks_destroy(struct prof_hash_table *marks)
{
    for (size_t i = 0; marks->count > 0; i++) {
        for (struct prof_link *link = marks->buckets[i], *next; link; link = next) {
            next = link->next;
            marks->count--;
            free(link);
        }
    }
    prof_hash_table_destroy(marks);
}
