/* Reads mappings into structs, by tables of keys. */
#include "values.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_KEYS = 64
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "a small field takes a number's low bytes");

const struct sim_key *sim_find_key(const struct sim_key *keys, const char *name)
{
    for (; keys->name; keys++)
        if (strcmp(keys->name, name) == 0)
            return keys;
    return NULL;
}

void sim_validate_key(struct sim_loader *loader, const struct sim_node *node, const char *kind,
                      const struct sim_key *keys)
{
    const char *names[MAX_KEYS];
    size_t count = 0;

    for (; keys[count].name; count++) {
        assert(count < MAX_KEYS);
        names[count] = keys[count].name;
    }
    sim_read_word(loader, node, kind, (struct sim_words){names, count});
}

static void read_section(struct sim_loader *loader, const struct sim_node *node,
                         const struct sim_key *section, void *into)
{
    bool is_short = section->has_short_form && node && node->kind != SIM_NODE_MAPPING &&
                    !sim_node_is_blank(node) &&
                    (node->kind == SIM_NODE_SCALAR || section->keys->type == SIM_TYPE_ACTIONS);
    uint32_t count = is_short ? 0 : sim_read_mapping(loader, node, "a mapping");

    for (uint32_t i = 0; node && i < count; i++)
        sim_validate_key(loader, &node->entries[i].key, "key", section->keys);
    for (const struct sim_key *key = section->keys; key->name; key++)
        sim_read_into(loader,
                      is_short && key == section->keys ? node : sim_node_find(node, key->name), key,
                      into);
}

void sim_read_into(struct sim_loader *loader, const struct sim_node *node,
                   const struct sim_key *key, void *into)
{
    if (key->type == SIM_TYPE_SECTION) {
        read_section(loader, node, key, into);
        return;
    }

    union sim_value value = sim_read_value(loader, node, key);
    memcpy((char *)into + key->offset, &value, key->size);
    if (node && key->place_offset)
        memcpy((char *)into + key->place_offset, &node->place, sizeof node->place);
}
