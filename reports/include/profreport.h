/* libprofreport: writes libprofcore's finished profiles in the formats that viewers open.
 *
 * Start every struct from zeros. Zero means the default for each field, and later versions take
 * their new fields from `reserved`. Lists of constants grow at their end. */
#ifndef PROFREPORT_H
#define PROFREPORT_H

#include "profcore.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum profreport_format {
    PROFREPORT_TEXT,       /* a call tree for people, whose layout may change */
    PROFREPORT_FOLDED,     /* for flame graphs */
    PROFREPORT_CPUPROFILE, /* for Chrome DevTools. Its timeline needs the profile's max_samples. */
    PROFREPORT_PPROF,      /* gzipped, so binary */
};

struct profreport_input {
    const struct prof_profile *profile;
    const char *isolate; /* a name for where it was taken, or NULL */
    uintptr_t reserved[4];
};

struct profreport_options {
    enum profreport_format format;
    /* By number. A tag or a state with no name, or with NULL, is shown as its number. */
    const char *const *tag_names;
    size_t tag_name_count;
    const char *const *state_names;
    size_t state_name_count;
    uintptr_t reserved[6];
};

/* Writes the profiles and flushes `out`. As text they follow one another. The other formats hold
 * their sum, and if the titles differ each stack begins with its title. pprof calls the time "cpu"
 * if all ticked on a CPU clock. `options` may be NULL.
 *
 * Returns 0, or an errno: EINVAL, ENOMEM, or that of a write that failed. After the last two, part
 * of the output may have been written. Any thread may call it, but no signal handler. */
int profreport_write(FILE *out, const struct profreport_input *inputs, size_t count,
                     const struct profreport_options *options);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
