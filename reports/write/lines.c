/* The listing that golden files hold. A change here changes every one of them. */
#include "report/stacks.h"
#include "write/labels.h"
#include "write/notes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int compare_calls(const struct report_stack *a, const struct report_stack *b)
{
    int order = strcmp(a->name, b->name);

    return order ? order : REPORT_COMPARE(a->sums->call_line, b->sums->call_line);
}

/* No two siblings are equal, so the order in which nodes were made cannot show. */
static int by_name(const struct report_stack *a, const struct report_stack *b)
{
    const struct prof_function *f = a->function, *g = b->function;
    int order = compare_calls(a, b);

    if (!order)
        order = report_compare_places(f, g);
    return order ? order : REPORT_COMPARE(f->kind, g->kind);
}

/* Returns, for each node, whether a sibling has its name and call line; or NULL. */
static bool *find_namesakes(const struct report_stacks *stacks)
{
    bool *namesakes = calloc(stacks->count, sizeof *namesakes);

    for (uint32_t id = 0; namesakes && id < stacks->count; id++) {
        const uint32_t *children = stacks->items[id].children;

        for (uint32_t i = 1; i < stacks->items[id].child_count; i++)
            if (compare_calls(&stacks->items[children[i - 1]], &stacks->items[children[i]]) == 0)
                namesakes[children[i - 1]] = namesakes[children[i]] = true;
    }
    return namesakes;
}

static bool write_node(FILE *out, const struct report_profile *profile,
                       const struct report_stack *stack, bool has_namesake)
{
    const struct report_node *node = stack->sums;
    const struct prof_function *function = stack->function;
    int indent = report_indent(stack->depth) + 2;

    report_write_indent(out, stack->depth);
    report_write_quoted(out, function->name);
    fprintf(out, " self %" PRIu64 " total %" PRIu64, node->self, stack->total);
    if (node->call_line)
        fprintf(out, " call-line %" PRId32, node->call_line);
    if (has_namesake) {
        fputs(" in ", out);
        report_write_quoted(out, function->script);
        fprintf(out, ":%" PRId32 ":%" PRId32, function->line, function->column);
    }
    fputs(node->inlined ? " inlined\n" : "\n", out);

    for (uint32_t i = 0; i < node->line_count; i++)
        fprintf(out, "%*s- line %" PRId32 " hits %" PRIu64 "\n", indent, "", node->lines[i].line,
                node->lines[i].hits);
    return report_write_notes(out, indent, profile, stack);
}

static void write_labels(FILE *out, struct report_labels labels)
{
    if (!report_labels_vary(&labels))
        return;
    for (size_t label = 0; label < labels.count; label++) {
        if (labels.hits[label]) {
            report_write_label(out, &labels, label);
            fprintf(out, " hits %" PRIu64 "\n", labels.hits[label]);
        }
    }
}

bool report_write_lines(FILE *out, const struct report_profile *profile)
{
    struct report_stacks *stacks = report_stacks_of_nodes(profile);

    if (!stacks)
        return false;
    report_stacks_sort(stacks, by_name);

    bool *namesakes = find_namesakes(stacks);
    bool ok = namesakes != NULL;
    for (uint32_t left = stacks->count, id = REPORT_ROOT; ok && left--; id = stacks->items[id].next)
        ok = write_node(out, profile, &stacks->items[id], namesakes[id]);
    write_labels(out, report_tags(profile));
    write_labels(out, report_states(profile));

    free(namesakes);
    report_stacks_free(stacks);
    return ok && fflush(out) == 0 && !ferror(out);
}
