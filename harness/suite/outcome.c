#include "suite/outcome.h"

#include "workers/wire.h"

#define TEXTS(X) X(reasons) X(failures) X(errors) X(golden) X(stored) X(accepted)

void outcome_fail(struct outcome *outcome, enum status status, const char *reason)
{
    outcome->status = status_worse(outcome->status, status);
    sim_text_printf(&outcome->reasons, "%s%s", outcome->reasons.count ? ", " : "", reason);
}

void outcome_pack(const struct outcome *outcome, struct sim_text *bytes)
{
#define PACK(text) wire_put_string(bytes, sim_text_string(&outcome->text));
    wire_put(bytes, &outcome->status, sizeof outcome->status);
    TEXTS(PACK)
}

void outcome_unpack(struct outcome *outcome, const struct sim_text *bytes)
{
#define UNPACK(text) sim_text_add(&outcome->text, wire_get_string(&at));
    const char *at = bytes->items;
    enum status status;

    wire_get(&at, &status, sizeof status);
    outcome->status = status_worse(outcome->status, status);
    if (outcome->reasons.count > 0 && *at)
        sim_text_add(&outcome->reasons, ", ");
    TEXTS(UNPACK)
}

void outcome_free(struct outcome *outcome)
{
#define FREE(text) sim_text_free(&outcome->text);
    TEXTS(FREE)
}
