/* The writers. Each gives the same bytes for the same profile, whatever the locale, and returns
 * false if the profile has failed, memory runs out or the stream has an error. None closes `out`.
 *
 * A `truth` is a profile whose `self` is in nanoseconds. It may be NULL. */
#ifndef REPORT_WRITE_H
#define REPORT_WRITE_H

#include "report/profile.h"

#include <stdio.h>

struct json_t; /* Jansson's. libprofreport builds without it. */

/* A line `root;...;leaf COUNT` for each stack with a count, sorted by the stack's bytes. Control
 * characters are escaped only for a terminal. */
bool report_write_folded(FILE *out, const struct report_profile *profile);

/* A heading with the title, then a call tree for people to read, heaviest first. */
bool report_write_text(FILE *out, const struct report_profile *profile,
                       const struct report_profile *truth);

/* All that the profile counted, one fact to a line, for golden files. It has no heading, and no
 * address, time or node id. */
bool report_write_lines(FILE *out, const struct report_profile *profile);

/* Profiles that go into one file. */
struct report_set {
    const struct report_profile *const *profiles;
    size_t count;
    bool under_titles; /* each stack begins with its profile's title */
    bool cpu_time;     /* the ticks followed a CPU clock, not the wall's */
};

/* Gives their sum to a writer of one profile. */
bool report_write_sum(FILE *out, const struct report_set *set,
                      bool (*write)(FILE *out, const struct report_profile *profile));
bool report_write_folded_set(FILE *out, const struct report_set *set);

/* Chrome's .cpuprofile. Hits that were not listed follow those that were, evenly spaced. */
bool report_write_cpuprofile(FILE *out, const struct report_set *set);

/* Gzipped profile.proto. */
bool report_write_pprof(FILE *out, const struct report_set *set);

/* Returns a new object, or NULL on failure. Bytes that are not UTF-8 become U+FFFD, and numbers
 * past INT64_MAX stop there. */
struct json_t *report_json(const struct report_profile *profile,
                           const struct report_profile *truth);
/* Like json_string, but bytes that are not UTF-8 become U+FFFD. */
struct json_t *report_json_string(const char *text);

/* Writes the text between double quotes, on one line, and so that no other text gives the same. */
void report_write_quoted(FILE *out, const char *text);

/* Writes a JSON string. Bytes that are not UTF-8 become U+FFFD. */
void report_write_json_string(FILE *out, const char *text);

/* Spells a deopt's frames, innermost first, as `a.js:3;b.js:7`. A frame whose script the profile
 * has no name for is its position alone. Returns a string to free, or NULL if there is no memory.
 */
char *report_deopt_frames(const struct report_profile *profile, const struct prof_deopt *deopt);

#endif
