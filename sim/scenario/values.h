/* Typed values from nodes. Each reader takes NULL for a value that was not given. Then, and after
 * recording an error, it gives the fallback. */
#ifndef SIM_VALUES_H
#define SIM_VALUES_H

#include "loader.h"

/* The parts of a row of keys, after its name and description. */
#define KEYS(...) .keys = ((const struct sim_key[]){__VA_ARGS__, {0}})
#define WORDS_OF(array) .words = {array, SIM_COUNT(array)}
#define ONE_OF(...) .type = SIM_TYPE_WORD, WORDS_OF(((const char *const[]){__VA_ARGS__}))
#define NAME(noun) .type = SIM_TYPE_NAME, .what = noun
#define BOOLEAN(otherwise) .type = SIM_TYPE_BOOLEAN, .fallback = otherwise
#define NUMBER(from, to, otherwise) \
    .type = SIM_TYPE_NUMBER, .min = from, .max = to, .fallback = otherwise
#define POSITION(otherwise) NUMBER(1, SIM_MAX_LINE, otherwise)
#define TYPE(name) .type = SIM_TYPE_##name
#define FIELD(owner, member) .offset = offsetof(owner, member), .size = sizeof((owner *)0)->member

union sim_value {
    uint64_t number;
    const char *text;
    struct sim_routine *routine;
    struct sim_range range;
    struct sim_percent_range percents;
};

/* Each returns how many children the node has: none if it is NULL, blank or of another kind. `what`
 * says what was expected, such as "a list of actions". */
uint32_t sim_read_list(struct sim_loader *loader, const struct sim_node *node, const char *what);
uint32_t sim_read_mapping(struct sim_loader *loader, const struct sim_node *node, const char *what);

/* Returns text that is not blank and lasts as long as the document, or NULL. */
const char *sim_peek_text(struct sim_loader *loader, const struct sim_node *node, const char *what);
/* The same, but it lasts as long as the scenario. */
const char *sim_read_text(struct sim_loader *loader, const struct sim_node *node, const char *what);
/* Returns the index of the word that the node gives, or SIM_NO_NAME. */
size_t sim_read_word(struct sim_loader *loader, const struct sim_node *node, const char *kind,
                     struct sim_words words);
/* Returns the function that the node names, or NULL. */
struct sim_routine *sim_read_function(struct sim_loader *loader, const struct sim_node *node);
union sim_value sim_read_value(struct sim_loader *loader, const struct sim_node *node,
                               const struct sim_key *key);

/* ---- keys.c ---- */

/* Returns NULL if there is none of that name. */
const struct sim_key *sim_find_key(const struct sim_key *keys, const char *name);
/* Records an error unless the node is the name of one of the keys. */
void sim_validate_key(struct sim_loader *loader, const struct sim_node *node, const char *kind,
                      const struct sim_key *keys);
/* Reads the key's value into its field of `into`; for a section, the values of all its keys. */
void sim_read_into(struct sim_loader *loader, const struct sim_node *node,
                   const struct sim_key *key, void *into);

#endif
