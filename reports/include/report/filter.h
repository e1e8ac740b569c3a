/* Leaving out of a profile what should not count. */
#ifndef REPORT_FILTER_H
#define REPORT_FILTER_H

#include "report/profile.h"

/* A pattern matches a function whose name or script it is, or matches as a glob. */
struct report_patterns {
    const char *const *items;
    size_t count;
};

/* These apply in this order. A stack that is left with no frame is dropped. */
struct report_filter {
    struct report_patterns roots;   /* if any: a stack begins at its outermost frame that matches */
    struct report_patterns only;    /* if any: other frames give their hits to their callers */
    struct report_patterns ignored; /* and so do these */
    bool leaves;                    /* a stack is its innermost frame alone */
};

/* Returns a new profile, or NULL if there is no memory. */
struct report_profile *report_filter(const struct report_profile *source,
                                     const struct report_filter *filter);
/* Says whether the pattern matches any function of the profile. */
bool report_filter_finds(const struct report_profile *profile, const char *pattern);

#endif
