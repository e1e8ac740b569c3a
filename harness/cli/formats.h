/* The formats in which a run is written. A new one is a row in formats.c and a writer. */
#ifndef HARNESS_FORMATS_H
#define HARNESS_FORMATS_H

#include "cli/subject.h"

#include <stdio.h>

struct run_report {
    const struct subject *subject;
    const struct run_result *result;
    const char *const *titles; /* those to show: one, or all that the run had */
    size_t title_count;
};

struct format {
    const char *name;
    const char *extensions[3]; /* by which -o picks it */
    bool binary;               /* so it is kept from a terminal */
    bool lists_samples;
    bool (*write)(FILE *out, const struct run_report *report); /* false if it could not */
};

const char *format_name(size_t index);
/* Goes by the name, or else by the extension of the output's path; either may be NULL. Returns
 * NULL, having said why, if the format cannot go to that output. */
const struct format *format_choose(const char *name, const char *output_path);

/* The same for a command that prints a summary and no profile, as text or as JSON. */
const char *format_summary_name(size_t index);
bool format_summary_is_json(const char *name, const char *output_path);

bool format_text(FILE *out, const struct run_report *report);
bool format_json(FILE *out, const struct run_report *report);

#endif
