/* The listing that golden files hold. A change here changes every one of them. */
#include "model/tree.h"
#include "write/labels.h"
#include "write/notes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct prof_function *function_of(const struct report_profile *profile, uint32_t id)
{
    return &profile->functions[profile->nodes[id].function];
}

static int compare_calls(const struct report_profile *profile, uint32_t a, uint32_t b)
{
    int order = strcmp(function_of(profile, a)->name, function_of(profile, b)->name);

    return order ? order : REPORT_COMPARE(profile->nodes[a].call_line, profile->nodes[b].call_line);
}

/* No two siblings are equal, so the order in which nodes were made cannot show. */
static int by_name(const void *a, const void *b, void *profile)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    const struct prof_function *f = function_of(profile, x), *g = function_of(profile, y);
    int order = compare_calls(profile, x, y);

    if (!order)
        order = strcmp(f->script, g->script);
    if (!order)
        order = REPORT_COMPARE(f->line, g->line);
    if (!order)
        order = REPORT_COMPARE(f->column, g->column);
    return order ? order : REPORT_COMPARE(f->kind, g->kind);
}

/* Returns, for each node, whether a sibling has its name and call line; or NULL. */
static bool *find_namesakes(const struct report_profile *profile, const struct report_tree *tree)
{
    bool *namesakes = calloc(tree->count, sizeof *namesakes);

    for (uint32_t id = 0; namesakes && id < tree->count; id++) {
        const uint32_t *children = tree->branches[id].children;

        for (uint32_t i = 1; i < tree->branches[id].child_count; i++)
            if (compare_calls(profile, children[i - 1], children[i]) == 0)
                namesakes[children[i - 1]] = namesakes[children[i]] = true;
    }
    return namesakes;
}

static bool write_node(FILE *out, const struct report_profile *profile, uint32_t id,
                       const struct report_branch *branch, bool has_namesake)
{
    const struct report_node *node = &profile->nodes[id];
    const struct prof_function *function = function_of(profile, id);
    int indent = report_indent(branch->depth) + 2;

    report_write_indent(out, branch->depth);
    report_write_quoted(out, function->name);
    fprintf(out, " self %" PRIu64 " total %" PRIu64, node->self, branch->total);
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
    return report_write_notes(out, indent, profile, node, function->bailout);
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
    struct report_tree tree;

    if (!report_tree_init(&tree, profile))
        return false;
    report_tree_sort(&tree, by_name, (void *)profile);

    bool *namesakes = find_namesakes(profile, &tree);
    bool ok = namesakes != NULL;
    for (uint32_t left = tree.count, id = REPORT_ROOT; ok && left--; id = tree.branches[id].next)
        ok = write_node(out, profile, id, &tree.branches[id], namesakes[id]);
    write_labels(out, report_tags(profile));
    write_labels(out, report_states(profile));

    free(namesakes);
    report_tree_free(&tree);
    return ok && fflush(out) == 0 && !ferror(out);
}
