/* The steps of adding one profile to another, whether it is the core's or a report's. */
#ifndef REPORT_MERGE_H
#define REPORT_MERGE_H

#include "report/profile.h"

/* Adds the hits by state and by tag, takes the interval and widens the span of time. */
void report_merge_info(struct report_profile *profile, const struct prof_profile_info *info);

/* Adds the source's node `id`, and sets `ids[id]` to what it is called here. Nodes come in order,
 * and the caller has set `ids[REPORT_ROOT]`. */
void report_merge_node(struct report_profile *profile, uint32_t *ids, uint32_t id,
                       const struct prof_node *node);

#endif
