#include "suite/results.h"

#include <string.h>

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define CYAN "\033[36m"
#define PLAIN "\033[0m"

/* `style` may be NULL. */
static void add_styled(struct sim_text *out, const char *style, const char *text, size_t length)
{
    sim_text_add(out, style ? style : "");
    sim_text_append(out, text, length);
    sim_text_add(out, style ? PLAIN : "");
}

static const char *style_of_line(const char *line)
{
    switch (line[0]) {
    case '-':
        return RED;
    case '+':
        return GREEN;
    case '@':
        return CYAN;
    case ' ':
        return NULL;
    default:
        return BOLD;
    }
}

void console_add_label(struct sim_text *out, bool passed, bool color)
{
    add_styled(out, !color ? NULL : passed ? GREEN : BOLD RED, passed ? "ok  " : "FAIL", 4);
    sim_text_add(out, " ");
}

void console_add_line(struct sim_text *out, const char *path, const struct outcome *outcome,
                      bool color)
{
    bool passed = outcome->status == STATUS_OK;

    console_add_label(out, passed, color);
    sim_text_add_printable(out, path);
    if (!passed)
        sim_text_printf(out, " (%s)", sim_text_string(&outcome->reasons));
    else if (outcome->accepted.count > 0)
        sim_text_add(out, " (golden written)");
    if (outcome->remarks.count > 0)
        sim_text_printf(out, ": %s", outcome->remarks.items);
    sim_text_add(out, "\n");
}

void console_add_failures(struct sim_text *out, const struct outcome *outcome, bool color)
{
    for (const char *line = sim_text_string(&outcome->failures); *line;) {
        size_t length = strcspn(line, "\n");

        add_styled(out, color ? style_of_line(line) : NULL, line, length);
        line += length + (line[length] == '\n');
        sim_text_add(out, *line ? "\n" : "\n\n");
    }
}

void console_add_result(struct sim_text *out, const char *path, const struct outcome *outcome,
                        bool color)
{
    console_add_line(out, path, outcome, color);
    console_add_failures(out, outcome, color);
}

void console_add_counts(struct sim_text *out, const struct check_counts *counts, bool color)
{
    SIM_AUTO struct sim_text line = {0};

    if (counts->updated > 0)
        sim_text_printf(out, "%zu golden%s written\n", counts->updated,
                        counts->updated == 1 ? "" : "s");
    sim_text_printf(&line, "%zu passed, %zu failed", counts->passed, counts->failed);
    if (counts->not_run > 0)
        sim_text_printf(&line, ", %zu not run", counts->not_run);
    add_styled(out, !color ? NULL : counts->failed ? BOLD RED : GREEN, line.items, line.count);
    sim_text_add(out, "\n");
}
