/* A profile's hits by tag or by state. */
#ifndef REPORT_LABELS_H
#define REPORT_LABELS_H

#include "report/write.h"

struct report_labels {
    const char *kind;
    const uint64_t *hits;
    size_t count;
    const char *const *names;
    size_t name_count;
};

struct report_labels report_tags(const struct report_profile *profile);
struct report_labels report_states(const struct report_profile *profile);
/* Returns NULL if it has none. */
const char *report_label_name(const struct report_labels *labels, size_t label);
/* Says whether any label but 0, the default, has hits. */
bool report_labels_vary(const struct report_labels *labels);
/* Writes `tag "NAME"`, or `tag NUMBER` for want of a name. */
void report_write_label(FILE *out, const struct report_labels *labels, size_t label);

#endif
