/* A view shows one run, or one imported profile: in a format, as a list of events, or as the story
 * of a tick. It writes to a stream that it is given, and prints nothing itself. */
#ifndef HARNESS_VIEW_H
#define HARNESS_VIEW_H

#include "report/write.h"
#include "workers/subject.h"

/* What is being shown. */
struct showing {
    const struct subject *subject; /* NULL for an import */
    const char *title;             /* the one to show, or NULL for all */
    uint64_t tick;                 /* the one to explain */

    void *state;  /* the view's own, and zeros at first */
    FILE *stream; /* for a view that writes as the run goes */
    /* For a live view, when a write to it fails with that errno. It ends the process. */
    void (*give_up)(struct showing *showing, int error);

    /* For `write`. */
    const struct run_result *result; /* that of an import has only counters, and sampled profiles */
    struct sim_names titles;         /* those to show */
    run_profile_list *by_title;      /* the profiles of each of them */
};

enum view_timing {
    VIEW_AT_END,  /* `write` writes it all */
    VIEW_SPOOLED, /* `on_event` does, and that is kept from the output until the run has ended */
    VIEW_LIVE,    /* `on_event` writes to the output itself */
};

struct view {
    const char *name;
    const char *extensions[3]; /* by which -o picks it */
    bool binary;               /* so it is kept from a terminal */
    bool lists_samples;        /* it needs them, unless it listens to the run */
    enum view_timing timing;
    /* It has one of these two, unless it writes as the run goes. Each gives false on failure. */
    bool (*write)(FILE *out, const struct showing *showing);
    bool (*write_set)(FILE *out, const struct report_set *set);

    /* For a view that needs more of a run than its result. The listener's data is the showing. */
    uint64_t kinds;
    void (*on_event)(void *showing, const struct run_event *event);
    size_t state_size;
    void (*release)(void *state); /* optional; whether or not anything was written */
};

extern const struct view events_view, explain_view;

#endif
