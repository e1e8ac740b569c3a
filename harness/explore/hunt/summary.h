/* What a hunt covered. */
#ifndef HARNESS_SUMMARY_H
#define HARNESS_SUMMARY_H

#include "explore/hunt/hunt.h"
#include "views/json.h"

void summary_add_text(struct sim_text *out, const struct hunt *hunt,
                      const struct hunt_result *result);
/* The last part of that: the counters that no run reached. */
void summary_add_unreached(struct sim_text *out, const struct hunt *hunt,
                           const struct hunt_result *result);
void summary_add_json(json_t *object, const struct hunt *hunt, const struct hunt_result *result);
/* Warns of what was left untested: no runs, runs cut short, or a kind of point never met. */
void summary_add_warnings(struct sim_text *out, const struct hunt *hunt,
                          const struct hunt_result *result);

#endif
