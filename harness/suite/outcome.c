#include "suite/outcome.h"

#include <string.h>

#define TEXTS(X) X(reasons) X(failures) X(errors) X(golden) X(stored) X(accepted)

void outcome_fail(struct outcome *outcome, enum status status, const char *reason)
{
    outcome->status = status_worse(outcome->status, status);
    sim_text_printf(&outcome->reasons, "%s%s", outcome->reasons.count ? ", " : "", reason);
}

/* The status as one byte, and then each text with its terminator. */
void outcome_pack(const struct outcome *outcome, struct sim_text *bytes)
{
    sim_text_append(bytes, &(char){(char)outcome->status}, 1);
#define PACK(text)                                        \
    sim_text_add(bytes, sim_text_string(&outcome->text)); \
    sim_text_append(bytes, "", 1);
    TEXTS(PACK)
}

void outcome_unpack(struct outcome *outcome, const struct sim_text *bytes)
{
    const char *next = bytes->items;

    outcome->status = status_worse(outcome->status, (enum status)next[0]);
    if (outcome->reasons.count > 0 && next[1])
        sim_text_add(&outcome->reasons, ", ");
#define UNPACK(text)                      \
    sim_text_add(&outcome->text, ++next); \
    next += strlen(next);
    TEXTS(UNPACK)
    (void)next;
}

void outcome_free(struct outcome *outcome)
{
#define FREE(text) sim_text_free(&outcome->text);
    TEXTS(FREE)
}
