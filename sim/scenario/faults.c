/* The faults that one load has found. */
#include "loader.h"

#include <string.h>

static int compare_faults(const void *left, const void *right)
{
    struct sim_place a = ((const struct sim_fault *)left)->place;
    struct sim_place b = ((const struct sim_fault *)right)->place;

    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

/* Returns the new fault's message to fill in, or NULL if it is not wanted. */
static struct sim_text *add_fault(struct sim_loader *loader, struct sim_place place)
{
    struct sim_fault fault = {.place = place};

    if (loader->fault_count == SIM_MAX_FAULTS)
        return NULL;
    for (size_t i = 0; i < loader->fault_count; i++)
        if (compare_faults(&loader->faults[i], &fault) == 0)
            return NULL;
    loader->faults[loader->fault_count] = fault;
    return &loader->faults[loader->fault_count++].message;
}

void sim_fault(struct sim_loader *loader, struct sim_place place, const char *format, ...)
{
    struct sim_text *message = add_fault(loader, place);
    va_list values;

    if (!message)
        return;
    va_start(values, format);
    sim_text_vprintf(message, format, values);
    va_end(values);
}

void sim_fault_unknown(struct sim_loader *loader, struct sim_place place, const char *kind,
                       const char *name, const char *const *candidates, size_t count)
{
    struct sim_text *message = add_fault(loader, place);

    if (!message)
        return;
    loader->bytes_compared += count * strlen(name);
    sim_text_add_unknown(message, kind, name, candidates,
                         loader->bytes_compared > SIM_MAX_BYTES_COMPARED ? 0 : count);
}

void sim_report_faults(struct sim_loader *loader, struct sim_text *errors)
{
    struct sim_source source = loader->scenario->source;

    qsort(loader->faults, loader->fault_count, sizeof *loader->faults, compare_faults);
    for (size_t i = 0; i < loader->fault_count; i++) {
        struct sim_fault *fault = &loader->faults[i];

        sim_source_seek(&source, fault->place.line);
        sim_source_error(errors, &source, fault->place, "%s", sim_text_string(&fault->message));
        sim_text_free(&fault->message);
    }
}
