/* A bailout reason. Profiles share it with the isolate, so that a stop has nothing to copy. */
#ifndef PROF_REASON_H
#define PROF_REASON_H

#include <stdatomic.h>
#include <stddef.h>

struct prof_reason {
    _Atomic size_t references;
    char text[];
};

/* Returns NULL without memory. */
struct prof_reason *prof_reason_create(const char *text);
/* Both take NULL. Any thread may call them. */
struct prof_reason *prof_reason_retain(struct prof_reason *reason);
void prof_reason_release(struct prof_reason *reason);

#endif
