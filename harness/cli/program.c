#include "cli/program.h"

#include "adapters/adapters.h"
#include "sim/memory.h"

#include <stdio.h>
#include <string.h>

static const struct profsim_adapter *const built_in[] = {&core_adapter, &naive_adapter};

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

enum status program_error(const char *format, ...)
{
    struct sim_text message = {0}, line = {0};
    va_list values;

    va_start(values, format);
    sim_text_vprintf(&message, format, values);
    va_end(values);
    sim_text_add(&line, "profsim: error: ");
    sim_text_add_printable(&line, sim_text_string(&message));
    sim_text_add(&line, "\n");
    program_print_errors(&line);
    sim_text_free(&message);
    sim_text_free(&line);
    return STATUS_BAD;
}

void program_print_errors(const struct sim_text *text)
{
    fflush(stdout);
    fputs(sim_text_string(text), stderr);
}
