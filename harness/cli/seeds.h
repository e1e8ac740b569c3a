/* `run --seeds N`: a survey, as a table or as JSON. */
#ifndef HARNESS_SEEDS_H
#define HARNESS_SEEDS_H

#include "explore/survey.h"

/* Runs the survey and frees it. Adds the checks that fired to `errors`. */
enum status seeds_run(struct survey *survey, const char *format, const char *output_path,
                      struct sim_text *errors);

#endif
