#include "output.h"

#include <inttypes.h>
#include <stdio.h>

static void print_subtree(const struct prof_profile *profile, uint32_t id, int indent)
{
    struct prof_node node;

    prof_profile_node(profile, id, &node);
    printf("%8" PRIu64 "  %*s%s", node.hits, indent, "", node.function->name);
    if (node.function->script[0])
        printf("  %s", node.function->script);
    if (node.function->line)
        printf(":%" PRId32, node.function->line);
    putchar('\n');

    for (uint32_t child = id + 1; child < prof_profile_info(profile)->node_count; child++) {
        prof_profile_node(profile, child, &node);
        if (node.parent == id)
            print_subtree(profile, child, indent + 2);
    }
}

void print_profile(const struct prof_profile *profile, const struct prof_isolate *isolate)
{
    puts("    self  function");
    print_subtree(profile, 0, 0);
    puts("\n   count  counter");
    for (enum prof_counter counter = 0; prof_counter_name(counter); counter++)
        if (prof_counter(isolate, counter) > 0)
            printf("%8" PRIu64 "  %s\n", prof_counter(isolate, counter),
                   prof_counter_name(counter));
}
