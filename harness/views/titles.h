/* Profiles as they are shown: those with one title are summed. */
#ifndef HARNESS_TITLES_H
#define HARNESS_TITLES_H

#include "run/result.h"

/* Lists the titles in order of first start. They belong to the profiles. */
struct sim_names titles_of(const run_profile_list *profiles);

/* Lists that title alone, or all if it is NULL. Returns false, having added an error about `path`,
 * if no profile has it. Either way the list is to be freed. */
bool titles_select(const run_profile_list *profiles, const char *title, struct sim_names *titles,
                   const char *path, struct sim_text *errors);

/* Lists, for each of the titles, the profiles that have it. They are borrowed. */
run_profile_list *titles_group(const run_profile_list *profiles, const struct sim_names *titles);
void titles_free_groups(run_profile_list *groups, const struct sim_names *titles);

/* Sums the profiles that have the title, or all of them if it is NULL. With `under_titles`, each
 * stack begins with its title. The sum has a truth if they do. */
struct run_profile titles_sum(const run_profile_list *profiles, const char *title,
                              bool under_titles);
void titles_free_sum(struct run_profile *sum);

#endif
