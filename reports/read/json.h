/* What the readers of JSON share. */
#ifndef REPORT_READ_JSON_H
#define REPORT_READ_JSON_H

#include "report/read.h"

#include <jansson.h>

/* Every number in it is a real, since traces have some that no json_int_t holds. */
struct report_document {
    struct report_input *input;
    json_t *root;
};

/* Refuses the input at a value, or at its `holder` if that is missing. Returns false. */
bool report_refuse_value(const struct report_document *document, const json_t *holder,
                         const json_t *value, const char *message);

/* Reads an object with a .cpuprofile's keys. Its times will count from `origin_us`. */
bool report_read_cpuprofile(const struct report_document *document, const json_t *object,
                            double origin_us, struct report_profile *profile);
bool report_read_trace(const struct report_document *document, const json_t *events,
                       struct report_profile *profile);

#endif
