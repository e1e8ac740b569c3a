/* From a file to a scenario: the order of the stages. */
#include "loader.h"
#include "sim/encoding.h"
#include "sim/input.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_FILE_BYTES = SIM_MAX_FILE_MIB << 20,
};

static void free_loader(struct sim_loader *loader)
{
    free(loader->routines.items);
    free(loader->threads.items);
    free(loader->actions.items);
    sim_names_free(&loader->functions);
    sim_names_free(&loader->scripts);
    sim_names_free(&loader->tags);
    sim_names_free(&loader->titles);
    sim_names_free(&loader->classes);
    sim_names_free(&loader->traced_classes);
}

static void keep_settings(struct sim_scenario *scenario, const struct sim_load_options *options)
{
    const char **settings =
        sim_arena_alloc(&scenario->arena, options->setting_count * sizeof *settings);

    for (size_t i = 0; i < options->setting_count; i++)
        settings[i] = sim_arena_string(&scenario->arena, options->settings[i]);
    scenario->source.settings = settings;
}

static bool build(struct sim_scenario *scenario, const struct sim_load_options *options,
                  struct sim_text *errors)
{
    struct sim_loader loader = {
        .scenario = scenario,
        .sweep = options->sweep,
        .max_steps = options->max_steps ? options->max_steps : SIM_DEFAULT_MAX_STEPS,
        .max_ticks = options->max_ticks ? options->max_ticks : SIM_DEFAULT_MAX_TICKS};
    struct sim_document document;
    bool is_yaml = sim_document_read(&document, &scenario->source, errors);

    if (is_yaml) {
        keep_settings(scenario, options);
        sim_apply_settings(&loader, &document, options->setting_count);
        sim_read_sections(&loader, &document.root);
    }
    sim_document_free(&document);
    if (is_yaml && loader.error_count == 0)
        sim_analyse(&loader);
    sim_report_errors(&loader, errors);
    free_loader(&loader);
    return is_yaml && loader.error_count == 0;
}

static struct sim_scenario *refuse_file(const char *path, int error, struct sim_text *errors)
{
    const struct sim_source source = {.path = path};
    const struct sim_place whole_file = {0};

    if (error == EFBIG)
        sim_source_error(errors, &source, whole_file, "the file is larger than the limit of %d MiB",
                         SIM_MAX_FILE_MIB);
    else
        sim_source_error(errors, &source, whole_file, "cannot read it: %s", strerror(error));
    return NULL;
}

struct sim_scenario *sim_scenario_parse(const char *path, const char *bytes, size_t size,
                                        const struct sim_load_options *options,
                                        struct sim_text *errors)
{
    static const struct sim_load_options defaults;

    if (size > MAX_FILE_BYTES)
        return refuse_file(path, EFBIG, errors);

    struct sim_scenario *scenario = sim_alloc(1, sizeof *scenario);
    scenario->source.path = sim_arena_string(&scenario->arena, path);
    sim_decode(&scenario->source, &scenario->arena, bytes, size);
    if (build(scenario, options ? options : &defaults, errors))
        return scenario;
    sim_scenario_free(scenario);
    return NULL;
}

struct sim_scenario *sim_scenario_load(const char *path, const struct sim_load_options *options,
                                       struct sim_text *errors)
{
    SIM_AUTO struct sim_text bytes = {0};
    int error = sim_read_file(path, MAX_FILE_BYTES, &bytes);

    return error ? refuse_file(path, error, errors)
                 : sim_scenario_parse(path, sim_text_string(&bytes), bytes.count, options, errors);
}

void sim_scenario_free(struct sim_scenario *scenario)
{
    if (!scenario)
        return;
    sim_arena_free(&scenario->arena);
    free(scenario);
}
