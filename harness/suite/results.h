/* The ways in which results are told: to a person, as TAP and as JUnit XML. */
#ifndef HARNESS_RESULTS_H
#define HARNESS_RESULTS_H

#include "suite/outcome.h"

struct check_counts {
    size_t passed, failed, bad, updated, not_run; /* the bad are among the failed */
};

void console_add_label(struct sim_text *out, bool passed, bool color);
void console_add_line(struct sim_text *out, const char *path, const struct outcome *outcome,
                      bool color);
void console_add_failures(struct sim_text *out, const struct outcome *outcome, bool color);
/* The line, and then the failures. */
void console_add_result(struct sim_text *out, const char *path, const struct outcome *outcome,
                        bool color);
void console_add_counts(struct sim_text *out, const struct check_counts *counts, bool color);

void tap_add_plan(struct sim_text *out, size_t count);
void tap_add_comments(struct sim_text *out, const struct sim_text *lines);
void tap_add_result(struct sim_text *out, size_t number, const char *path,
                    const struct outcome *outcome);

void junit_add_case(struct sim_text *cases, const char *path, const struct outcome *outcome);
void junit_add_document(struct sim_text *out, const struct sim_text *cases,
                        const struct check_counts *counts);

#endif
