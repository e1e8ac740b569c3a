/* The call tree that people read. */
#include "report/stacks.h"
#include "write/escape.h"
#include "write/labels.h"
#include "write/notes.h"

#include <inttypes.h>

enum {
    SHARE_WIDTH = sizeof " 100.0%" - 1,
    GAP_WIDTH = 2,
    /* A true stack that no sample has is followed this far. It may be a million frames deep. */
    UNSAMPLED_LEVELS_MAX = 32
};

struct table {
    FILE *out;
    const struct report_profile *profile;
    const struct report_stack *root;
    int count_width;
    bool has_truth;
    uint32_t sampled_depth; /* of the last stack on the way down that has samples */
};

/* Exact, in the largest unit that leaves a whole part. */
static void write_duration(FILE *out, uint64_t ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    uint64_t scale = 1;
    size_t unit = 0;

    for (; unit < 3 && ns / scale >= 1000; unit++)
        scale *= 1000;
    fprintf(out, "%" PRIu64 "%s", ns / scale, ns % scale ? "." : "");
    for (ns %= scale; ns; ns %= scale) {
        scale /= 10;
        fputc('0' + (int)(ns / scale), out);
    }
    fputs(units[unit], out);
}

static void write_heading(FILE *out, const struct report_profile *profile, uint64_t hits)
{
    fputs("Profile ", out);
    report_write_quoted(out, profile->title);
    if (*profile->isolate) {
        fputs(" of isolate ", out);
        report_write_quoted(out, profile->isolate);
    }
    fprintf(out, ": %" PRIu64 " sample%s", hits, hits == 1 ? "" : "s");
    if (profile->end_ns > profile->start_ns) {
        fputs(" in ", out);
        write_duration(out, profile->end_ns - profile->start_ns);
    }
    if (profile->interval_ns) {
        fputs(", interval ", out);
        write_duration(out, profile->interval_ns);
    }
    fputs("\n\n", out);
}

static void write_share(FILE *out, uint64_t part, uint64_t whole)
{
    if (!part || !whole) {
        fprintf(out, "%*s", SHARE_WIDTH, "-");
        return;
    }

    unsigned permille = (unsigned)(((__uint128_t)part * 1000 + whole / 2) / whole);
    if (permille)
        fprintf(out, " %3u.%u%%", permille / 10, permille % 10);
    else
        fprintf(out, "%*s", SHARE_WIDTH, "<0.1%");
}

/* The table has two groups of columns, one for totals and one for self. */
static int group_width(const struct table *table)
{
    return table->count_width + SHARE_WIDTH * (table->has_truth ? 2 : 1) + GAP_WIDTH;
}

static void write_group_heading(const struct table *table, const char *name)
{
    fprintf(table->out, "%*s%*s", table->count_width, name, SHARE_WIDTH, "share");
    if (table->has_truth)
        fprintf(table->out, "%*s", SHARE_WIDTH, "true");
    fprintf(table->out, "%*s", GAP_WIDTH, "");
}

static void write_hits(const struct table *table, uint64_t hits)
{
    fprintf(table->out, "%*" PRIu64, table->count_width, hits);
    write_share(table->out, hits, table->root->total);
}

static void write_group(const struct table *table, uint64_t hits, uint64_t true_ns)
{
    write_hits(table, hits);
    if (table->has_truth)
        write_share(table->out, true_ns, table->root->true_total_ns);
    fprintf(table->out, "%*s", GAP_WIDTH, "");
}

/* Code from eval has a line but no script, and C has a library but no line. */
static void write_place(FILE *out, const struct prof_function *function)
{
    if (!*function->script && function->line <= 1 && function->column <= 1)
        return;
    fputs("  ", out);
    report_write_printable(out, *function->script ? function->script : "(no script)");
    if (function->line > 0)
        fprintf(out, ":%" PRId32, function->line);
    if (function->line > 0 && function->column > 1)
        fprintf(out, ":%" PRId32, function->column);
}

static bool write_stack(struct table *table, const struct report_stack *stack)
{
    if (stack->sampled)
        table->sampled_depth = stack->depth;
    else if (stack->depth > 0 && stack->depth <= table->sampled_depth)
        table->sampled_depth = stack->depth - 1;

    uint32_t levels = stack->depth - table->sampled_depth;
    if (!stack->sampled && (!stack->true_total_ns || levels > UNSAMPLED_LEVELS_MAX))
        return true;
    write_group(table, stack->total, stack->true_total_ns);
    write_group(table, stack->self, stack->true_self_ns);
    report_write_indent(table->out, stack->depth);
    report_write_printable(table->out, stack->name);
    write_place(table->out, stack->function);
    if (levels == UNSAMPLED_LEVELS_MAX && stack->true_total_ns > stack->true_self_ns)
        fputs(" (and deeper)", table->out);
    fputc('\n', table->out);
    return report_write_notes(table->out, 2 * group_width(table) + report_indent(stack->depth) + 2,
                              table->profile, stack);
}

static void write_labels(const struct table *table, struct report_labels labels)
{
    if (!report_labels_vary(&labels))
        return;
    fputc('\n', table->out);
    for (size_t label = 0; label < labels.count; label++) {
        if (!labels.hits[label])
            continue;
        write_hits(table, labels.hits[label]);
        fprintf(table->out, "%*s", GAP_WIDTH, "");
        report_write_label(table->out, &labels, label);
        fputc('\n', table->out);
    }
}

static int count_width(uint64_t largest)
{
    int digits = snprintf(NULL, 0, "%" PRIu64, largest), heading = sizeof "total" - 1;

    return digits > heading ? digits : heading;
}

bool report_write_text(FILE *out, const struct report_profile *profile,
                       const struct report_profile *truth)
{
    struct report_stacks *stacks = report_stacks_by_function(profile, truth);

    if (!stacks)
        return false;

    const struct report_stack *root = &stacks->items[REPORT_ROOT];
    struct table table = {out, profile, root, count_width(root->total), truth != NULL, 0};
    bool ok = true;

    write_heading(out, profile, root->total);
    write_group_heading(&table, "total");
    write_group_heading(&table, "self");
    fputs("function\n", out);
    for (uint32_t left = stacks->count, id = REPORT_ROOT; ok && left--; id = stacks->items[id].next)
        ok = write_stack(&table, &stacks->items[id]);
    write_labels(&table, report_tags(profile));
    write_labels(&table, report_states(profile));

    report_stacks_free(stacks);
    return ok && fflush(out) == 0 && !ferror(out);
}
