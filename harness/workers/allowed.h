/* Checks that are counted and shown, but fail nothing. */
#ifndef HARNESS_ALLOWED_H
#define HARNESS_ALLOWED_H

#include "workers/subject.h"

/* A check is in the set if its CHECK_BIT is. */
typedef uint64_t check_set;
#define CHECK_BIT(check) ((check_set)1 << (check))

/* Lists the checks, as a name_list_fn. */
const char *check_name(size_t index);

/* Says whether each allowance of the adapter has a reason and names a check. */
bool allowances_validate(const struct profsim_adapter *adapter, struct sim_text *error);

/* Why the adapter or --allow lets the check fire, or NULL if neither does. */
const char *allowed_reason(const struct subject *subject, enum check check);
check_set allowed_by_option(const struct subject *subject);
/* By --allow or by the adapter. */
check_set allowed_checks(const struct subject *subject);

/* Those that the scenario's `expect` lets fire, and those of them that it says must. */
check_set expected_checks(const struct sim_scenario *scenario);
check_set required_checks(const struct sim_scenario *scenario);

/* All that fail nothing: the allowed ones, and the expected ones if the options heed `expect`. */
check_set excused_checks(const struct subject *subject);

check_set fired_checks(const struct run_result *result);
/* Says whether a check such as `deadlock` ended the run before its scripts did. */
bool run_was_cut_short(const struct run_result *result);

#endif
