/* The errors that one load has found. */
#include "loader.h"

#include <string.h>

static int compare_errors(const void *left, const void *right)
{
    struct sim_place a = ((const struct sim_error *)left)->place;
    struct sim_place b = ((const struct sim_error *)right)->place;

    if (a.line != b.line)
        return a.line < b.line ? -1 : 1;
    return (a.column > b.column) - (a.column < b.column);
}

/* Returns the new error's message to fill in, or NULL if it is not wanted. */
static struct sim_text *add_error(struct sim_loader *loader, struct sim_place place)
{
    struct sim_error error = {.place = place};

    if (loader->error_count == SIM_MAX_ERRORS)
        return NULL;
    for (size_t i = 0; i < loader->error_count; i++)
        if (compare_errors(&loader->errors[i], &error) == 0)
            return NULL;
    loader->errors[loader->error_count] = error;
    return &loader->errors[loader->error_count++].message;
}

void sim_error(struct sim_loader *loader, struct sim_place place, const char *format, ...)
{
    struct sim_text *message = add_error(loader, place);

    if (!message)
        return;
    SIM_TEXT_PRINT_ARGUMENTS(message, format);
}

void sim_error_unknown(struct sim_loader *loader, struct sim_place place, const char *kind,
                       const char *name, const char *const *candidates, size_t count)
{
    struct sim_text *message = add_error(loader, place);

    if (!message)
        return;
    loader->bytes_compared += count * strlen(name);
    sim_text_add_unknown(message, kind, name, candidates,
                         loader->bytes_compared > SIM_MAX_BYTES_COMPARED ? 0 : count);
}

size_t sim_validate_name(struct sim_loader *loader, struct sim_place place, const char *kind,
                         const char *name, const struct sim_names *names)
{
    size_t number = sim_names_find(names, name);

    if (number == SIM_NO_NAME)
        sim_error_unknown(loader, place, kind, name, names->items, names->count);
    return number;
}

void sim_report_errors(struct sim_loader *loader, struct sim_text *errors)
{
    struct sim_source source = loader->scenario->source;

    qsort(loader->errors, loader->error_count, sizeof *loader->errors, compare_errors);
    for (size_t i = 0; i < loader->error_count; i++) {
        struct sim_error *error = &loader->errors[i];

        sim_source_seek(&source, error->place);
        sim_source_error(errors, &source, error->place, "%s", sim_text_string(&error->message));
        sim_text_free(&error->message);
    }
}
