/* Takes a view to an output. Each of these adds to `errors` before it fails. */
#ifndef HARNESS_SHOW_H
#define HARNESS_SHOW_H

#include "cli/output.h"
#include "views/formats.h"

struct show {
    const struct view *view;
    const char *path; /* of the output, or NULL */
    struct showing showing;
    struct output live;
};

/* Like format_choose, but it also keeps a binary format from a terminal. */
const struct view *show_choose(const char *name, const char *output_path, struct sim_text *errors);

/* Makes the view the request's listener, if it is one. Unless this fails, show_end must follow. */
bool show_begin(struct show *show, struct run_request *request, struct sim_text *errors);

/* `result` is NULL if there is none worth showing. */
enum status show_end(struct show *show, const struct run_result *result, struct sim_text *errors);

/* For a view that is written at the end, of a result that came from no run. */
enum status show_write(struct show *show, const struct run_result *result, struct sim_text *errors);

#endif
