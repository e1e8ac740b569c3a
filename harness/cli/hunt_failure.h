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
    bool saves_beside; /* that path is taken, so it is saved under its own name in that folder */
    uint64_t shrink_ns;
    struct story *story; /* is filled in, for the caller to free; or NULL */
};

/* Adds the report to `errors`, and its details to the JSON object. */
enum status hunt_failure_report(const struct hunt_failure *failure, struct sim_text *errors,
                                json_t *details);
/* Adds to the object how a failure ends and what repeats it, and returns that command. */
const char *hunt_failure_outline(const struct subject *subject, const struct finding *finding,
                                 json_t *details);
/* Gives a summary its `failure`, and with `keep_going` the whole array, which it takes. */
void hunt_failure_set_json(json_t *summary, json_t *failures, bool keep_going);

#endif
