/* The scenario's routines, as a profile names them. */
#ifndef HARNESS_FUNCTIONS_H
#define HARNESS_FUNCTIONS_H

#include "report/profile.h"
#include "sim/vm.h"

struct prof_function function_of_routine(const struct sim_routine *routine);
struct prof_function function_of_report(const struct sim_function *function);

uint32_t synthetic_child(struct report_profile *profile, const char *name);

/* Finds routines by name. All zeros is one that has not been used yet. */
struct function_index {
    struct sim_names names;
    SIM_ARRAY(const struct sim_routine *) routines; /* the first of each name */
};

/* A name that no routine has gives a synthetic function. */
struct prof_function function_named(struct function_index *index,
                                    const struct sim_scenario *scenario, const char *name);

void function_index_free(struct function_index *index);

#endif
