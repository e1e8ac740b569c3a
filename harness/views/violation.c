#include "views/violation.h"

#include "workers/source_lines.h"

#include <inttypes.h>
#include <string.h>

void violation_add_detail(struct sim_text *out, const struct violation *violation)
{
    char source[SOURCE_BYTES];

    sim_text_add(out, sim_text_string(&violation->detail));
    for (size_t i = 0; i < SIM_COUNT(violation->sites) && violation->sites[i].return_address; i++) {
        source_call_of(violation->sites[i].return_address, source, sizeof source);
        sim_text_printf(out, "%s ", violation->sites[i].label);
        sim_text_add_printable(out, source);
        sim_text_add(out, "\n");
    }
}

static void describe(struct sim_text *out, const struct subject *subject, enum check check,
                     const struct violation *violation, const char *repeat_command)
{
    SIM_AUTO struct sim_text heading = {0};
    SIM_AUTO struct sim_text detail = {0};

    sim_text_printf(&heading, "%s at %s: %s", check_names[check],
                    sim_duration(violation->time_ns).text, sim_text_string(&violation->message));
    subject_add_error(out, subject, violation->place, sim_text_string(&heading));

    violation_add_detail(&detail, violation);
    for (const char *line = sim_text_string(&detail); *line;) {
        size_t length = strcspn(line, "\n");

        sim_text_printf(out, "  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    if (violation->count > 1)
        sim_text_printf(out, "  This is the first of %" PRIu64 " times.\n", violation->count);
    sim_text_printf(out, "  to repeat: %s", repeat_command);
    if (violation->sweep_step)
        sim_text_printf(out, " --step %" PRIu64, violation->sweep_step);
    sim_text_add(out, "\n");
}

check_set violations_describe(struct sim_text *out, const struct subject *subject,
                              const struct run_result *result, const char *repeat_command)
{
    check_set failed = fired_checks(result) & ~excused_checks(subject);

    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (failed & CHECK_BIT(check))
            describe(out, subject, check, &result->violations[check], repeat_command);
    return failed;
}

void violation_note_allowed(struct sim_text *out, const struct subject *subject, enum check check,
                            uint64_t count, const char *unit)
{
    const char *reason = allowed_reason(subject, check);

    if (reason && count > 0)
        sim_text_add_line(out, "%s: note: %s is allowed (%" PRIu64 " %s%s): %s",
                          subject->path ? subject->path : "profsim", check_names[check], count,
                          unit, count == 1 ? "" : "s", reason);
}

void violations_note_allowed(struct sim_text *out, const struct subject *subject,
                             const struct run_result *result)
{
    check_set fired = fired_checks(result), allowed = fired & allowed_checks(subject);

    for (enum check check = 0; check < CHECK_COUNT; check++) {
        const struct violation *violation = &result->violations[check];

        if (!(allowed & CHECK_BIT(check)))
            continue;
        violation_note_allowed(out, subject, check, violation->count, "time");
        sim_text_printf(out, "  first at %s: %s\n", sim_duration(violation->time_ns).text,
                        sim_text_string(&violation->message));
    }
    if (fired && fired == allowed && run_was_cut_short(result))
        sim_text_add_line(out,
                          "%s: warning: an allowed check ended the run, so the rest is untested",
                          subject->path);
    if (result->blind_to_races)
        sim_text_add_line(out,
                          "%s: warning: check_races saw no plain access, so it could find nothing; "
                          "compile the profiler with the flags from pkg-config",
                          subject->path);
}
