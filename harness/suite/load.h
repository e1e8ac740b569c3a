/* Loads the scenario that a user has named. */
#ifndef HARNESS_LOAD_H
#define HARNESS_LOAD_H

#include "workers/subject.h"

/* Returns false, having added what is wrong to `errors`; there is then nothing to free. */
bool subject_load(struct subject *subject, const char *path, const struct subject_options *options,
                  struct sim_text *errors);

#endif
