#include "cli/compare/weights.h"

#include "sim/memory.h"

#include <ctype.h>
#include <string.h>

void weights_init(struct weights *weights)
{
    *weights = (struct weights){.profile = report_profile_create("", "")};
    if (!weights->profile)
        sim_out_of_memory();
}

void weights_free(struct weights *weights)
{
    report_profile_free(weights->profile);
    sim_text_free(&weights->name);
}

uint32_t weights_frame(struct weights *weights, uint32_t caller, const char *name, size_t length)
{
    for (; length > 0 && isspace((unsigned char)*name); length--)
        name++;
    while (length > 0 && isspace((unsigned char)name[length - 1]))
        length--;
    sim_text_clear(&weights->name);
    sim_text_append(&weights->name, name, length);

    struct prof_function function = {
        .name = length ? sim_text_string(&weights->name) : "(anonymous)", .script = ""};
    return report_profile_child(weights->profile, caller, &function, 0);
}

bool weights_add(struct weights *weights, uint32_t frame, uint64_t weight)
{
    if (weight > UINT64_MAX - weights->total)
        return false;
    weights->total += weight;
    report_profile_hit(weights->profile, frame, 0, weight);
    return true;
}

bool weights_add_profile(struct weights *weights, const struct report_profile *profile)
{
    uint32_t *frames = sim_alloc(profile->node_count, sizeof *frames);
    bool fits = true;

    for (uint32_t id = 1; fits && id < profile->node_count; id++) {
        const struct report_node *node = &profile->nodes[id];
        const char *name = profile->functions[node->function].name;

        frames[id] = weights_frame(weights, frames[node->parent], name, strlen(name));
        fits = weights_add(weights, frames[id], node->self);
    }
    free(frames);
    return fits;
}
