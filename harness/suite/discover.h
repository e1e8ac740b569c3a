/* Finds the scenarios, and the goldens that have lost theirs, under some paths. */
#ifndef HARNESS_DISCOVER_H
#define HARNESS_DISCOVER_H

#include "sim/arena.h"
#include "workers/program.h"

struct discovery {
    word_list scenarios, orphans; /* each sorted by bytes, without repeats */
    size_t filtered_out;          /* scenarios that no filter matched */
    struct sim_text errors;       /* about folders that could not be read */
    struct sim_arena arena;
};

/* A path that is not a folder is taken for a scenario, whatever its name and even if it is missing.
 * With no filters, all are kept. */
void discover(struct discovery *found, const word_list *paths, const word_list *filters);
void discovery_free(struct discovery *found);

/* The length of a path without its extension. */
size_t discover_stem_length(const char *path);
/* Says whether the extension is that of a scenario or a golden. */
bool discover_names_input(const char *path);
/* Says whether this is NAME.yml and there is a NAME.yaml, which has the same golden. */
bool discover_has_twin(const char *path);

#endif
