#include "suite/outcome.h"

#include "run/wire.h"

#include <inttypes.h>

#define TEXTS(X) \
    X(reasons)   \
    X(remarks) X(allowances) X(failures) X(errors) X(golden) X(stored) X(accepted) X(change)

void outcome_fail(struct outcome *outcome, enum status status, const char *reason)
{
    if (status == STATUS_OK)
        return;
    outcome->status = status_worse(outcome->status, status);
    sim_text_printf(&outcome->reasons, "%s%s", outcome->reasons.count ? ", " : "", reason);
}

void outcome_remark(struct outcome *outcome, const char *format, ...)
{
    sim_text_add(&outcome->remarks, outcome->remarks.count ? ", " : "");
    SIM_TEXT_PRINT_ARGUMENTS(&outcome->remarks, format);
}

void outcome_allow(struct outcome *outcome, const struct subject *subject, enum check check,
                   uint64_t count, const char *unit)
{
    const char *reason = allowed_reason(subject, check);

    if (!reason || count == 0)
        return;
    outcome_remark(outcome, "%s allowed (%" PRIu64 " %s%s)", check_names[check], count, unit,
                   count == 1 ? "" : "s");
    sim_text_add_line(&outcome->allowances, "%s is allowed: %s", check_names[check], reason);
}

void outcome_judge(struct outcome *outcome, const struct subject *subject,
                   const struct run_result *result)
{
    check_set fired = fired_checks(result), failed = fired & ~excused_checks(subject);

    for (enum check check = 0; check < CHECK_COUNT; check++) {
        if (failed & CHECK_BIT(check))
            outcome_fail(outcome, STATUS_FAILED, check_names[check]);
        outcome_allow(outcome, subject, check, result->violations[check].count, "time");
    }
    if (!failed && fired & allowed_checks(subject) && run_was_cut_short(result))
        outcome_remark(outcome, "which ended the run");
    if (result->blind_to_races)
        outcome_remark(outcome, "warning: check_races saw no plain access");
}

void outcome_pack(const struct outcome *outcome, struct sim_text *bytes)
{
#define PACK(text) wire_put_string(bytes, sim_text_string(&outcome->text));
    wire_put(bytes, &outcome->status, sizeof outcome->status);
    TEXTS(PACK)
}

static const char *unpack(struct outcome *outcome, const char *at)
{
#define UNPACK(text) sim_text_add(&outcome->text, wire_get_string(&at));
    enum status status;

    wire_get(&at, &status, sizeof status);
    outcome->status = status_worse(outcome->status, status);
    if (outcome->reasons.count > 0 && *at)
        sim_text_add(&outcome->reasons, ", ");
    TEXTS(UNPACK)
    return at;
}

const char *outcome_collect(struct outcome *outcome, const struct pool_result *result,
                            const char *path, const char *repeat_command)
{
    sim_text_add(&outcome->errors, sim_text_string(&result->log));
    if (result->end == POOL_DONE)
        return unpack(outcome, result->reply.items);
    pool_describe_loss(&outcome->failures, result, path, "the run", repeat_command);
    outcome_fail(outcome, result->end == POOL_NOT_RUN ? STATUS_BAD : STATUS_FAILED,
                 result->end == POOL_TIMED_OUT ? "timed out" : "did not finish");
    return NULL;
}

void outcome_free(struct outcome *outcome)
{
#define FREE(text) sim_text_free(&outcome->text);
    TEXTS(FREE)
}
