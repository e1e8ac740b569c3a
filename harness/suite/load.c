#include "suite/load.h"

#include "v8log/read/import.h"

bool subject_load(struct subject *subject, const char *path, const struct subject_options *options,
                  struct sim_text *errors)
{
    SIM_AUTO struct sim_text problems = {0};
    bool loaded = subject_parse(subject, &(struct sim_source){.path = path}, options, &problems);

    if (loaded || !import_is_v8_log(path)) {
        sim_text_add(errors, sim_text_string(&problems));
        return loaded;
    }
    file_error(errors, path, "this is a V8 log, not a scenario");
    sim_text_add(errors, "  to read it: ");
    subject_add_command(errors, "import", path, &(struct subject_options){0});
    sim_text_add(errors, "\n");
    return false;
}
