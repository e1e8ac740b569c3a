#include "workers/program.h"

#include "adapters/adapters.h"
#include "sim/source.h"

static const struct profsim_adapter *const built_in[] = {&core_adapter, &naive_adapter,
                                                         &deferred_core_adapter, &relaxed_adapter};

static const char *name = "profsim";
static const struct profsim_adapter *profilers[1 + SIM_COUNT(built_in)];
static size_t profiler_count;

void program_init(const char *invoked_as, const struct profsim_adapter *adapter)
{
    if (invoked_as && *invoked_as)
        name = invoked_as;
    profilers[0] = adapter;
    profiler_count = 1;
    for (size_t i = 0; i < SIM_COUNT(built_in); i++)
        if (strcmp(built_in[i]->name, adapter->name) != 0)
            profilers[profiler_count++] = built_in[i];
}

const char *program_name(void)
{
    return name;
}

const struct profsim_adapter *program_profiler(size_t index)
{
    return index < profiler_count ? profilers[index] : NULL;
}

const char *program_profiler_name(size_t index)
{
    return index < profiler_count ? profilers[index]->name : NULL;
}

size_t name_list_find(name_list_fn *names, const char *kind, const char *wanted,
                      struct sim_text *error)
{
    SIM_AUTO word_list all = {0};
    size_t found = SIZE_MAX;

    for (size_t i = 0; names(i); i++) {
        *SIM_PUSH(all) = names(i);
        if (strcmp(names(i), wanted) == 0)
            found = i;
    }
    if (found == SIZE_MAX)
        sim_text_add_unknown(error, kind, wanted, all.items, all.count);
    return found;
}

void file_error(struct sim_text *out, const char *path, const char *format, ...)
{
    SIM_AUTO struct sim_text message = {0};

    SIM_TEXT_PRINT_ARGUMENTS(&message, format);
    sim_text_add_line(out, "%s: error: %s", path, sim_text_string(&message));
}
