/* Checks every scenario under some paths, and reports on each in turn. */
#ifndef HARNESS_CHECK_H
#define HARNESS_CHECK_H

#include "workers/subject.h"

struct check_options {
    const word_list *paths, *filters;
    const struct subject_options *subject;
    bool update;
    bool as_is;          /* a profiler that is not a scenario's own answers to its golden alone */
    size_t jobs;         /* 0 is one for each CPU */
    uint64_t timeout_ns; /* 0 is none */
    const char *junit_path, *html_folder; /* or NULL */
    bool tap, color;
};

enum status check_scenarios(const struct check_options *options);

#endif
