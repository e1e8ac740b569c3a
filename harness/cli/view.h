/* What `run` shows of its one run: the profile, the events or the story of a tick. */
#ifndef HARNESS_VIEW_H
#define HARNESS_VIEW_H

#include "workers/subject.h"

/* Any of the texts may be NULL. */
struct view_options {
    const char *format, *output, *title;
    struct option_number tick;
};

struct view {
    /* Sets the request up, and returns the view's state; or NULL, having said why. The options and
     * the subject outlive it. */
    void *(*begin)(const struct view_options *options, const struct subject *subject,
                   struct run_request *request);
    /* Shows the result and frees the state. `result` is NULL if there is none worth showing. */
    enum status (*end)(void *state, const struct run_result *result);
};

extern const struct view view_profile, view_events, view_explain;

#endif
