/* What `hunt` does with a failure: shrinks it, saves it and tells its story. */
#ifndef HARNESS_HUNT_FAILURE_H
#define HARNESS_HUNT_FAILURE_H

#include "explore/hunt/hunt.h"
#include "explore/hunt/story.h"
#include "views/json.h"

struct hunt_failure {
    const struct subject *subject; /* with no scenario, if the finding's was generated */
    const struct hunt *hunt;
    struct finding *finding;
    const char *save_path; /* or NULL for a name of its own */
    uint64_t shrink_ns;
    struct story *story; /* is filled in, for the caller to free */
};

/* Adds the report to `errors`, and "failure" to the JSON object. */
enum status hunt_failure_report(const struct hunt_failure *failure, struct sim_text *errors,
                                json_t *json);

#endif
