#include "tree_node.h"

#include <stdlib.h>
#include <string.h>

void prof_tree_node_free(struct prof_tree_node *node)
{
    if (node->deopts.items)
        free(node->deopts.items);
    if (node->allocations.items)
        free(node->allocations.items);
    if (node->lines.items)
        free(node->lines.items);
    if (node->tags.items)
        free(node->tags.items);
    free(node);
}

/* Sets *index to where the line is, or belongs. */
static bool find_line(const struct prof_tree_node *node, int32_t line, size_t *index)
{
    const struct prof_line_hits *lines = node->lines.items;
    size_t low = 0, high = node->lines.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (lines[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < node->lines.count && lines[low].line == line;
}

/* Returns the count of entries if there is no such one. */
static size_t find_tag(const struct prof_tree_node *node, int32_t line, uint8_t tag)
{
    const struct prof_tag_hits *tags = node->tags.items;
    size_t index = 0;

    while (index < node->tags.count && (tags[index].line != line || tags[index].tag != tag))
        index++;
    return index;
}

bool prof_tree_node_reserve_hit(struct prof_tree_node *node, int32_t line, uint8_t tag)
{
    size_t index;

    if (line != 0 && !find_line(node, line, &index) &&
        !prof_array_reserve(&node->lines, 1, sizeof(struct prof_line_hits)))
        return false;
    return tag == 0 || find_tag(node, line, tag) < node->tags.count ||
           prof_array_reserve(&node->tags, 1, sizeof(struct prof_tag_hits));
}

void prof_tree_node_add_hit(struct prof_tree_node *node, int32_t line, uint8_t tag)
{
    struct prof_line_hits *lines = node->lines.items;
    struct prof_tag_hits *tags = node->tags.items;
    size_t index;

    node->hits++;
    if (line != 0) {
        if (!find_line(node, line, &index)) {
            memmove(&lines[index + 1], &lines[index],
                    (node->lines.count++ - index) * sizeof *lines);
            lines[index] = (struct prof_line_hits){.line = line};
        }
        lines[index].hits++;
    }
    if (tag != 0) {
        index = find_tag(node, line, tag);
        if (index == node->tags.count)
            tags[node->tags.count++] = (struct prof_tag_hits){.line = line, .tag = tag};
        tags[index].hits++;
    }
}
