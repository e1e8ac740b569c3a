/* Chrome's .cpuprofile. Its node ids count from 1, its times are whole microseconds, and a
 * function's line and column count from 0. */
#include "model/storage.h"
#include "report/stacks.h"
#include "report/write.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    NS_PER_US = 1000
};

static void write_call_frame(FILE *out, const struct prof_function *function)
{
    fputs("\"callFrame\":{\"functionName\":", out);
    report_write_json_string(out, function->name);
    fprintf(out, ",\"scriptId\":\"%" PRId32 "\",\"url\":", function->script_id);
    report_write_json_string(out, function->script);
    fprintf(out, ",\"lineNumber\":%" PRId64 ",\"columnNumber\":%" PRId64 "}",
            (int64_t)function->line - 1, (int64_t)function->column - 1);
}

static void write_node(FILE *out, uint32_t id, const struct report_stack *stack)
{
    const struct report_node *node = stack->sums;

    fprintf(out, "%s\n{\"id\":%" PRIu32 ",", id == REPORT_ROOT ? "" : ",", id + 1);
    write_call_frame(out, stack->function);
    fprintf(out, ",\"hitCount\":%" PRIu64, node->self);
    if (stack->child_count || id == REPORT_ROOT) {
        fputs(",\"children\":[", out);
        for (uint32_t i = 0; i < stack->child_count; i++)
            fprintf(out, "%s%" PRIu32, i ? "," : "", stack->children[i] + 1);
        fputc(']', out);
    }
    if (stack->bailout) {
        fputs(",\"deoptReason\":", out);
        report_write_json_string(out, stack->bailout);
    }
    for (uint32_t i = 0; i < node->line_count; i++)
        fprintf(out, ",%s{\"line\":%" PRId32 ",\"ticks\":%" PRIu64 "}",
                i ? "" : "\"positionTicks\":[", node->lines[i].line, node->lines[i].hits);
    fputs(node->line_count ? "]}" : "}", out);
}

/* ---- Samples ---- */

struct list {
    FILE *out;
    bool has_item;
};

/* By hand, since printf would take most of the time that a long profile needs. */
static void list_add(struct list *list, uint64_t number)
{
    char text[sizeof ",18446744073709551615"], *end = text + sizeof text, *at = end;

    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    if (list->has_item)
        *--at = ',';
    list->has_item = true;
    fwrite(at, 1, (size_t)(end - at), list->out);
}

/* Some viewers weigh by hitCount and others by samples, so every hit gets a sample. Returns how
 * many had none. `listed` starts as a zero for each node. */
static uint64_t write_samples(FILE *out, const struct report_profile *profile, uint64_t *listed)
{
    struct list list = {.out = out};
    uint64_t unlisted_count = 0;

    for (struct report_cursor at = {0}; report_profile_next(profile, &at);) {
        listed[at.sample.node]++;
        list_add(&list, at.sample.node + 1);
    }
    for (uint32_t id = 0; id < profile->node_count; id++)
        for (uint64_t i = listed[id]; i < profile->nodes[id].self; i++, unlisted_count++)
            list_add(&list, id + 1);
    return unlisted_count;
}

/* Rounds the times and not their difference, so that no error builds up. */
static void add_delta(struct list *list, uint64_t *now_ns, uint64_t time_ns)
{
    if (time_ns < *now_ns)
        time_ns = *now_ns;
    list_add(list, time_ns / NS_PER_US - *now_ns / NS_PER_US);
    *now_ns = time_ns;
}

static void write_deltas(FILE *out, const struct report_profile *profile, uint64_t unlisted_count)
{
    struct list list = {.out = out};
    uint64_t now_ns = profile->start_ns;

    for (struct report_cursor at = {0}; report_profile_next(profile, &at);)
        add_delta(&list, &now_ns, at.sample.time_ns);
    for (uint64_t left = unlisted_count; left > 0; left--) {
        uint64_t rest_ns = profile->end_ns > now_ns ? profile->end_ns - now_ns : 0;

        add_delta(&list, &now_ns, now_ns + rest_ns / left);
    }
}

/* A profile that was never stopped ends at its last sample. */
static uint64_t end_of(const struct report_profile *profile)
{
    uint64_t end_ns = profile->end_ns > profile->start_ns ? profile->end_ns : profile->start_ns;
    uint64_t last_ns = profile->storage->last.sample.time_ns;

    return last_ns > end_ns ? last_ns : end_ns;
}

static bool write_profile(FILE *out, const struct report_profile *profile)
{
    uint64_t *listed = calloc(profile->node_count, sizeof *listed);
    struct report_stacks *stacks = report_stacks_of_nodes(profile);
    bool ok = listed && stacks;

    if (ok) {
        fputs("{\"nodes\":[", out);
        for (uint32_t id = 0; id < stacks->count; id++)
            write_node(out, id, &stacks->items[id]);
        fprintf(out, "\n],\"startTime\":%" PRIu64 ",\"endTime\":%" PRIu64 ",\n\"samples\":[",
                profile->start_ns / NS_PER_US, end_of(profile) / NS_PER_US);

        uint64_t unlisted_count = write_samples(out, profile, listed);
        fputs("],\n\"timeDeltas\":[", out);
        write_deltas(out, profile, unlisted_count);
        fputs("]}\n", out);
    }
    report_stacks_free(stacks);
    free(listed);
    return ok && fflush(out) == 0 && !ferror(out);
}

bool report_write_cpuprofile(FILE *out, const struct report_set *set)
{
    return report_write_sum(out, set, write_profile);
}
