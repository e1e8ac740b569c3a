/* `hunt` on folders and several files: a hunt for each scenario, and a line for each. */
#ifndef HARNESS_HUNT_SEVERAL_H
#define HARNESS_HUNT_SEVERAL_H

#include "cli/hunt_failure.h"
#include "cli/suite_run.h"

struct several_hunts {
    struct subject_options options;
    struct hunt hunt;            /* its time and its workers are shared out among the scenarios */
    struct hunt_failure failure; /* with only where to save, and for how long to shrink */
    struct suite_report report;
    const char *html; /* or NULL */
};

/* Only the first failure of each kind is shrunk, told and saved. */
enum status hunt_several(struct several_hunts *hunts, const word_list *operands,
                         const word_list *filters, struct sim_text *errors);

#endif
