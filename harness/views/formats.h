/* The formats in which profiles are written. A new one is a row in formats.c and a writer. */
#ifndef HARNESS_FORMATS_H
#define HARNESS_FORMATS_H

#include "workers/subject.h"

#include <stdio.h>

struct format_input {
    const run_profile_list *profiles; /* their truths are NULL where there is no run */
    const run_counter_list *counters;
    const char *const *titles; /* those to show: one, or all that the profiles have */
    size_t title_count;

    /* The run that made them. Both are NULL for an import. */
    const struct subject *subject;
    const struct run_result *result;
    void *watched; /* what the format's watcher gathered, if it has one */
};

/* For a format that needs more of a run than its result. */
struct format_watcher {
    /* Sets the request's observer, and returns the format's state; or NULL, having said why.
     * `title` is the one to show, or NULL for all. */
    void *(*begin)(const struct subject *subject, const char *title, struct run_request *request);
    void (*release)(void *watched); /* whether or not it was written */
};

struct format {
    const char *name;
    const char *extensions[3]; /* by which -o picks it */
    bool binary;               /* so it is kept from a terminal */
    bool lists_samples;
    bool needs_run;
    const struct format_watcher *watcher; /* or NULL; an import has no use for it */
    bool (*write)(FILE *out, const struct format_input *input); /* false if it could not */
};

const char *format_name(size_t index);
/* The same, less those that need a run. */
const char *format_profile_name(size_t index);
/* Goes by the name, or else by the extension of the output's path; either may be NULL. Returns
 * NULL, having said why, if the extension names no format or the format cannot go to that output.
 */
const struct format *format_choose(const char *name, const char *output_path);
/* Writes to a file, or to standard output. Says why if it cannot. */
enum status format_write(const struct format *format, const struct format_input *input,
                         const char *output_path);

/* Names and a choice for a command that prints a summary and no profile, as text or as JSON. */
const char *format_summary_name(size_t index);
/* Returns false, having said why, if the extension is to choose and is of neither. `html_advice`
 * says how the command does write a page, or is NULL. */
bool format_summary_fits(const char *name, const char *output_path, const char *html_advice);
bool format_summary_is_json(const char *name, const char *output_path);

bool format_text(FILE *out, const struct format_input *input);
bool format_json(FILE *out, const struct format_input *input);
bool format_html(FILE *out, const struct format_input *input);
bool format_trace(FILE *out, const struct format_input *input);
extern const struct format_watcher format_trace_watcher;
bool format_v8log(FILE *out, const struct format_input *input);
extern const struct format_watcher format_html_watcher;
extern const struct format_watcher format_v8log_watcher;

#endif
