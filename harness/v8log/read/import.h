/* A V8 log, streamed through the core's code events and resolver into a profile. */
#ifndef HARNESS_IMPORT_H
#define HARNESS_IMPORT_H

#include "run/run.h"
#include "sim/text.h"
#include "v8log/read/lines.h"

struct import_request {
    struct line_reader *reader; /* of the log; it is left open */
    const char *title;
    bool no_inline;
    bool list_samples;
    bool progress; /* it draws a progress line, if it takes long */
};

struct import_result {
    struct report_profile *profile; /* NULL if the log was refused */
    struct sim_text error;          /* then this says why */
    run_counter_list counters;      /* zeros too */
    uint64_t ticks;
    bool archive_cut;     /* its gzip stream ends too soon */
    bool lacks_beginning; /* it has no header, and most ticks are in code that it never created */
    bool overwritten;     /* it shows signs that several isolates wrote it at once */
    uint64_t newer_major; /* its version of V8, if that is newer than any known */

    uint64_t damaged_lines, first_damaged_line;
    const char *first_damage; /* what is wrong with that line */
};

void import_v8_log(const struct import_request *request, struct import_result *result);
/* Says whether a file that begins with these bytes is a log. */
bool import_recognizes(struct span head);
/* The same, of a path. It reads only a regular file. */
bool import_is_v8_log(const char *path);
void import_result_free(struct import_result *result);

#endif
