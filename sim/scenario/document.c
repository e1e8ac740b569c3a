#include "sim/document.h"

#include <assert.h>
#include <string.h>

void sim_document_free(struct sim_document *document)
{
    sim_arena_free(&document->arena);
}

struct sim_node *sim_node_find(const struct sim_node *mapping, const char *key)
{
    if (!mapping || mapping->kind != SIM_NODE_MAPPING)
        return NULL;
    for (uint32_t i = 0; i < mapping->count; i++)
        if (strcmp(mapping->entries[i].key.text, key) == 0)
            return &mapping->entries[i].value;
    return NULL;
}

void sim_node_remove(struct sim_node *parent, uint32_t index)
{
    assert(index < parent->count);
    size_t later = --parent->count - index;

    if (parent->kind == SIM_NODE_LIST)
        memmove(&parent->items[index], &parent->items[index + 1], later * sizeof *parent->items);
    else
        memmove(&parent->entries[index], &parent->entries[index + 1],
                later * sizeof *parent->entries);
}

bool sim_node_is_blank(const struct sim_node *node)
{
    return node->kind == SIM_NODE_SCALAR && !*node->text;
}

bool sim_node_equal(const struct sim_node *a, const struct sim_node *b)
{
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == SIM_NODE_SCALAR)
        return strcmp(a->text, b->text) == 0;
    for (size_t i = 0; i < sim_node_children(a); i++)
        if (!sim_node_equal(&a->items[i], &b->items[i]))
            return false;
    return true;
}
