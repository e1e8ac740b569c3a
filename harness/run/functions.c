#include "run/functions.h"

_Static_assert((int)SIM_CODE_NATIVE == PROF_CALLBACK && (int)SIM_CODE_SYNTHETIC == PROF_SYNTHETIC,
               "the VM's kinds are those of a profile");

struct prof_function function_of_report(const struct sim_function *function)
{
    return (struct prof_function){.name = function->name,
                                  .script = function->script,
                                  .kind = (enum prof_kind)function->kind,
                                  .script_id = function->script_id,
                                  .line = function->line,
                                  .column = function->column,
                                  .bailout = function->bailout};
}

struct prof_function function_of_routine(const struct sim_routine *routine)
{
    struct sim_function function = sim_function_of(routine);

    function.bailout = NULL; /* only the profiler tells of that */
    return function_of_report(&function);
}

static struct prof_function synthetic(const char *name)
{
    return (struct prof_function){.name = name, .script = "", .kind = PROF_SYNTHETIC};
}

uint32_t synthetic_child(struct report_profile *profile, const char *name)
{
    struct prof_function function = synthetic(name);

    return report_profile_child(profile, REPORT_ROOT, &function, 0);
}

struct prof_function function_named(struct function_index *index,
                                    const struct sim_scenario *scenario, const char *name)
{
    if (index->names.count == 0)
        for (uint32_t i = 0; i < scenario->routine_count; i++)
            if (scenario->routines[i]->kind != SIM_ROUTINE_SCRIPT &&
                sim_names_add(&index->names, scenario->routines[i]->name) == index->routines.count)
                *SIM_PUSH(index->routines) = scenario->routines[i];

    size_t found = sim_names_find(&index->names, name);

    return found == SIM_NO_NAME ? synthetic(name)
                                : function_of_routine(index->routines.items[found]);
}

void function_index_free(struct function_index *index)
{
    sim_names_free(&index->names);
    free(index->routines.items);
}
