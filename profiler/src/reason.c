#include "reason.h"

#include <stdlib.h>
#include <string.h>

struct prof_reason *prof_reason_create(const char *text)
{
    size_t bytes = strlen(text) + 1;
    struct prof_reason *reason = calloc(1, sizeof *reason + bytes);

    if (reason)
        memcpy(reason->text, text, bytes);
    return prof_reason_retain(reason);
}

struct prof_reason *prof_reason_retain(struct prof_reason *reason)
{
    /* Relaxed: the caller has it already. */
    if (reason)
        atomic_fetch_add_explicit(&reason->references, 1, memory_order_relaxed);
    return reason;
}

void prof_reason_release(struct prof_reason *reason)
{
    /* Acq_rel: every holder's reads come before the free. */
    if (reason && atomic_fetch_sub_explicit(&reason->references, 1, memory_order_acq_rel) == 1)
        free(reason);
}
