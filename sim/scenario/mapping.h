/* The rules for the keys of a YAML mapping. */
#ifndef SIM_MAPPING_H
#define SIM_MAPPING_H

#include "sim/document.h"

#define SIM_REFUSE(errors, source, ...) (sim_source_error(errors, source, __VA_ARGS__), false)

/* Returns false, having added an error, unless the keys are distinct scalars. */
bool sim_mapping_validate(const struct sim_node *mapping, const struct sim_source *source,
                          struct sim_text *errors);

/* Appends the entries of other mappings, which have `added` in all. The first to give a key wins.
 */
void sim_mapping_merge(struct sim_node *mapping, const struct sim_node *others, uint32_t count,
                       size_t added, struct sim_arena *arena);

/* Says what to write in place of a number with a comma, from the text after the comma. */
const char *sim_comma_advice(const char *after);

#endif
