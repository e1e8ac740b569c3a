/* Typed values from nodes. Each reader takes NULL for a value that was not given. Then, and after
 * recording an error, it returns the fallback. */
#ifndef SIM_VALUES_H
#define SIM_VALUES_H

#include "loader.h"

struct sim_words {
    const char *const *items;
    size_t count;
};

#define SIM_WORDS_OF(array) ((struct sim_words){array, SIM_COUNT(array)})
#define SIM_WORDS(...) SIM_WORDS_OF(((const char *const[]){__VA_ARGS__}))

/* Returns the word's index, or SIM_NO_NAME. */
size_t sim_words_find(struct sim_words words, const char *word);

/* Each returns how many children the node has: none if it is NULL, blank or of another kind. `what`
 * says what was expected, such as "a list of actions". */
uint32_t sim_read_list(struct sim_loader *loader, const struct sim_node *node, const char *what);
uint32_t sim_read_mapping(struct sim_loader *loader, const struct sim_node *node, const char *what);
/* Requires that the node is a mapping with no keys but these. */
void sim_validate_keys(struct sim_loader *loader, const struct sim_node *node,
                       struct sim_words keys);

/* Returns text that is not blank and lasts as long as the document, or NULL. */
const char *sim_peek_text(struct sim_loader *loader, const struct sim_node *node, const char *what);
/* The same, but it lasts as long as the scenario. */
const char *sim_read_text(struct sim_loader *loader, const struct sim_node *node, const char *what);

/* Returns the index of the word that the node gives. The fallback is SIM_NO_NAME. */
size_t sim_read_name(struct sim_loader *loader, const struct sim_node *node, const char *kind,
                     struct sim_words names);
/* The same, but the fallback is the first word. */
unsigned sim_read_choice(struct sim_loader *loader, const struct sim_node *node, const char *kind,
                         struct sim_words choices);
bool sim_read_bool(struct sim_loader *loader, const struct sim_node *node, bool fallback);
uint64_t sim_read_number(struct sim_loader *loader, const struct sim_node *node, uint64_t min,
                         uint64_t max, uint64_t fallback);
/* A line or a column of a script. */
int32_t sim_read_position(struct sim_loader *loader, const struct sim_node *node, int32_t fallback);
uint64_t sim_read_duration(struct sim_loader *loader, const struct sim_node *node,
                           uint64_t fallback_ns);
/* A duration that is not 0. */
uint64_t sim_read_interval(struct sim_loader *loader, const struct sim_node *node,
                           uint64_t fallback_ns);
/* D or A..B. The fallback is 0. */
struct sim_range sim_read_duration_range(struct sim_loader *loader, const struct sim_node *node);
/* N, A..B, A.. or ..B. The fallback is 0. */
struct sim_range sim_read_count(struct sim_loader *loader, const struct sim_node *node);
/* The same forms, of percentages such as -1.5%. */
struct sim_percent_range sim_read_percents(struct sim_loader *loader, const struct sim_node *node);

#endif
