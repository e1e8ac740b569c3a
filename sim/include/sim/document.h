/* A YAML file as a plain tree. Every scalar is text, and aliases and merge keys are expanded into
 * copies, so that no node has two parents. */
#ifndef SIM_DOCUMENT_H
#define SIM_DOCUMENT_H

#include "sim/arena.h"
#include "sim/source.h"

#include <stdbool.h>

enum sim_node_kind {
    SIM_NODE_SCALAR,
    SIM_NODE_LIST,
    SIM_NODE_MAPPING
};

struct sim_node {
    enum sim_node_kind kind;
    struct sim_place place;
    uint32_t count; /* of items or entries */
    union {
        const char *text; /* "" where the file gives no value */
        struct sim_node *items;
        struct sim_entry *entries; /* in the order of the file */
    };
};

struct sim_entry {
    struct sim_node key; /* a scalar, unlike any other key of its mapping */
    struct sim_node value;
};

_Static_assert(sizeof(struct sim_entry) == 2 * sizeof(struct sim_node), "see sim_node_children");

/* How many nodes `items` leads to, for any kind. A mapping's are its keys and values in turn. */
static inline size_t sim_node_children(const struct sim_node *node)
{
    return node->kind == SIM_NODE_MAPPING ? 2 * (size_t)node->count : node->count;
}

struct sim_document {
    struct sim_node root;
    struct sim_arena arena;
};

/* Reads the source's text. Returns false, having added the first error to `errors`, if it is not
 * one YAML document within the limits. Either way the document must be freed. */
bool sim_document_read(struct sim_document *document, const struct sim_source *source,
                       struct sim_text *errors);
void sim_document_free(struct sim_document *document);

/* Applies KEY=VALUE, as if it stood at that place. Returns NULL, or what is wrong with it. */
const char *sim_document_set(struct sim_document *document, const char *text,
                             struct sim_place place);

/* Adds block YAML that reads back as an equal tree. */
void sim_document_write(struct sim_text *out, const struct sim_node *root);

/* Returns the key's value, or NULL if there is none or the node is NULL or no mapping. */
struct sim_node *sim_node_find(const struct sim_node *mapping, const char *key);
/* Takes an item out of a list, or an entry out of a mapping. */
void sim_node_remove(struct sim_node *parent, uint32_t index);
/* Whether this is a scalar with no text, which may stand for an empty list or mapping. */
bool sim_node_is_blank(const struct sim_node *node);
/* Compares everything but places. */
bool sim_node_equal(const struct sim_node *a, const struct sim_node *b);

#endif
