/* A failure saved as a scenario, with a `hunt` section by which `check` finds it again. */
#ifndef HARNESS_SAVED_H
#define HARNESS_SAVED_H

#include "explore/hunt/hunt.h"
#include "workers/subject.h"

/* Adds the text of the smallest scenario that fails as the finding does. The finding's schedule,
 * which must have been shrunk, is changed to fit it. Its budget comes from hunting it afresh,
 * before the same deadline. */
void saved_shrink(struct sim_text *out, const struct subject *subject, const struct hunt *hunt,
                  struct finding *finding, uint64_t deadline_ns);

/* Returns false, having added to `errors`, if the scenario's token cannot be read. */
bool saved_validate(const struct subject *subject, struct sim_text *errors);
/* Replays the scenario's token if that still fits, and otherwise hunts within its budget. */
enum status saved_check(const struct subject *subject, struct sim_text *failures);

/* Adds the `run` command that repeats a schedule. */
void saved_add_replay_command(struct sim_text *out, const struct subject *subject,
                              const struct schedule *schedule);

#endif
