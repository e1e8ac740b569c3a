/* Profiles as they are shown: those with one title are summed. */
#ifndef HARNESS_TITLES_H
#define HARNESS_TITLES_H

#include "run/run.h"
#include "sim/map.h"

/* Lists the titles in order of first start. They belong to the profiles. */
struct sim_names titles_of(const run_profile_list *profiles);

/* Says whether `title` is NULL or among them, and prints an error if it is not. */
bool titles_include(const struct sim_names *titles, const char *title);

/* Sums the profiles that have the title, or all of them if it is NULL. With `under_titles`, each
 * stack begins with its title. The sum has a truth if they do. */
struct run_profile titles_sum(const run_profile_list *profiles, const char *title,
                              bool under_titles);
void titles_free_sum(struct run_profile *sum);

#endif
