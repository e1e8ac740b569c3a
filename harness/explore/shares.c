#include "explore/shares.h"

#include "report/stacks.h"
#include "views/titles.h"

#include <string.h>

static uint64_t ppb_of(uint64_t part, uint64_t whole)
{
    return whole ? (uint64_t)(((__uint128_t)part * 1000000000 + whole / 2) / whole) : 0;
}

static void pack_stack(struct sim_text *bytes, const struct report_stacks *stacks,
                       const struct report_stack *stack, bool under_titles)
{
    const struct report_stack *whole = stack;
    char *path = report_stacks_path(stacks, stack);

    if (!path)
        sim_out_of_memory();
    while (whole->depth > (under_titles ? 1 : 0))
        whole = &stacks->items[whole->parent];

    struct share share = {ppb_of(stack->self, whole->total),
                          ppb_of(stack->true_self_ns, whole->true_total_ns)};
    sim_text_append(bytes, (const char *)&share, sizeof share);
    sim_text_append(bytes, path, strlen(path) + 1);
    free(path);
}

static void pack_heading(struct sim_text *bytes, const struct run_result *result, uint64_t samples)
{
    struct shares_heading heading = {.samples = samples};
    struct sim_text texts = {0};

    for (enum check check = 0; check < CHECK_COUNT; check++) {
        struct violation *violation = &heading.violations[check];

        *violation = result->violations[check];
        sim_text_append(&texts, sim_text_string(&violation->message), violation->message.count + 1);
        sim_text_append(&texts, sim_text_string(&violation->detail), violation->detail.count + 1);
        violation->message = violation->detail = (struct sim_text){0};
    }
    heading.text_bytes = texts.count;
    sim_text_append(bytes, (const char *)&heading, sizeof heading);
    sim_text_append(bytes, texts.items, texts.count);
    sim_text_free(&texts);
}

void shares_pack(struct sim_text *bytes, const struct run_result *result, const char *title)
{
    struct sim_names titles = titles_of(&result->profiles);
    bool under_titles = !title && titles.count > 1;
    struct run_profile sum = titles_sum(&result->profiles, title, under_titles);
    struct report_stacks *stacks = report_stacks_create(sum.sampled, sum.truth);

    if (!stacks)
        sim_out_of_memory();

    pack_heading(bytes, result, stacks->items[REPORT_ROOT].total);
    for (uint32_t id = REPORT_ROOT + 1; id < stacks->count; id++)
        if (stacks->items[id].self || stacks->items[id].true_self_ns)
            pack_stack(bytes, stacks, &stacks->items[id], under_titles);
    report_stacks_free(stacks);
    titles_free_sum(&sum);
    sim_names_free(&titles);
}

struct shares_heading shares_heading_of(const struct sim_text *bytes)
{
    struct shares_heading heading;

    memcpy(&heading, bytes->items, sizeof heading);
    return heading;
}

struct violation shares_violation(const struct sim_text *bytes, enum check check)
{
    struct violation violation = shares_heading_of(bytes).violations[check];
    const char *text = bytes->items + sizeof(struct shares_heading);

    for (size_t i = 0; i < 2 * (size_t)check; i++)
        text += strlen(text) + 1;
    sim_text_add(&violation.message, text);
    sim_text_add(&violation.detail, text + strlen(text) + 1);
    return violation;
}

const char *shares_next(const struct sim_text *bytes, size_t *offset, struct share *share)
{
    size_t at = sizeof(struct shares_heading) + shares_heading_of(bytes).text_bytes + *offset;

    if (at >= bytes->count)
        return NULL;
    memcpy(share, bytes->items + at, sizeof *share);

    const char *stack = bytes->items + at + sizeof *share;
    *offset += sizeof *share + strlen(stack) + 1;
    return stack;
}
