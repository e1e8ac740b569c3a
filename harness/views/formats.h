/* The views that --format names. A new one is a row here, and a file that defines it. */
#ifndef HARNESS_FORMATS_H
#define HARNESS_FORMATS_H

#include "views/view.h"

/* The first is the default. */
#define FORMATS(X)     \
    X(text_view)       \
    X(folded_view)     \
    X(json_view)       \
    X(html_view)       \
    X(cpuprofile_view) \
    X(pprof_view)      \
    X(trace_view)      \
    X(v8log_view)

#define FORMAT_DECLARATION(name) extern const struct view name;
FORMATS(FORMAT_DECLARATION)

const char *format_name(size_t index);

/* The same, less those that need a run. */
const char *format_profile_name(size_t index);

/* The same, for a command that prints a summary and no profile. */
const char *format_summary_name(size_t index);

/* Goes by the name, or else by the extension of the output's path; either may be NULL. Returns
 * NULL, having added to `errors`, if the extension is not that of an offered format. `html_advice`
 * says how the command does write a page, or is NULL. */
const struct view *format_choose(const char *name, const char *output_path, name_list_fn *offered,
                                 const char *html_advice, struct sim_text *errors);

/* For a summary whose format has been chosen without an error. */
bool format_summary_is_json(const char *name, const char *output_path);

#endif
