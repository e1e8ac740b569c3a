#include "views/violation.h"

#include "workers/source_lines.h"

#include <inttypes.h>
#include <string.h>

void violation_add_detail(struct sim_text *out, const struct violation *violation)
{
    char source[1024];

    sim_text_add(out, sim_text_string(&violation->detail));
    if (!violation->site.return_address)
        return;
    source_call_of(violation->site.return_address, source, sizeof source);
    sim_text_printf(out, "%s ", violation->site.label);
    sim_text_add_printable(out, source);
    sim_text_add(out, "\n");
}

void violation_describe(struct sim_text *out, const struct subject *subject, enum check check,
                        const struct violation *violation, const char *repeat_command)
{
    SIM_AUTO struct sim_text heading = {0};
    SIM_AUTO struct sim_text detail = {0};

    if (violation->count == 0)
        return;
    sim_text_printf(&heading, "%s at ", check_names[check]);
    sim_text_add_duration(&heading, violation->time_ns);
    sim_text_printf(&heading, ": %s", sim_text_string(&violation->message));
    subject_add_error(out, subject, violation->place, sim_text_string(&heading));

    violation_add_detail(&detail, violation);
    for (const char *line = sim_text_string(&detail); *line;) {
        size_t length = strcspn(line, "\n");

        sim_text_printf(out, "  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    if (violation->count > 1)
        sim_text_printf(out, "  This is the first of %" PRIu64 " times.\n", violation->count);
    sim_text_printf(out, "  to repeat: %s\n", repeat_command);
}
