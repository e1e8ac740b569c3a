/* Scenarios whose goldens changed alike, so that the report shows each change once. */
#ifndef HARNESS_CHANGE_GROUPS_H
#define HARNESS_CHANGE_GROUPS_H

#include "sim/arena.h"
#include "sim/map.h"
#include "suite/outcome.h"

/* All zeros is none. */
struct change_groups {
    struct sim_names changes;
    SIM_ARRAY(word_list) paths; /* for each change; they are borrowed */
    struct sim_arena arena;
};

/* Says whether an earlier scenario failed for the same change, and for nothing else. */
bool change_groups_add(struct change_groups *groups, const char *path,
                       const struct outcome *outcome);
/* Adds a few lines for each group, about all but its first. Says whether there was any. */
bool change_groups_describe(struct sim_text *out, const struct change_groups *groups, bool color);
void change_groups_free(struct change_groups *groups);

#endif
