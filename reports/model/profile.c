/* A profile's lifetime, its functions and the shape of its tree. */
#include "model/storage.h"

#include <stdlib.h>

const char *report_profile_script(const struct report_profile *profile, int32_t script_id)
{
    const struct report_entry *entry =
        report_index_find(&profile->storage->scripts, &script_id, sizeof script_id);

    return entry ? profile->functions[entry->value].script : NULL;
}

/* A bailout is no part of a function's identity, so any mention may bring it. */
static uint32_t intern_function(struct report_profile *profile, struct prof_function function)
{
    function.name = report_intern_text(profile, function.name);
    function.script = report_intern_text(profile, function.script);

    struct prof_function *kept =
        REPORT_ITEM(profile, profile->functions, profile->function_count, REPORT_FUNCTIONS,
                    (intptr_t)function.name, (intptr_t)function.script, function.kind,
                    function.script_id, function.line, function.column);
    if (!kept)
        return 0;
    if (kept->bailout)
        function.bailout = kept->bailout;
    else if (function.bailout)
        function.bailout = report_intern_text(profile, function.bailout);
    *kept = function;

    uint32_t id = (uint32_t)(kept - profile->functions);
    if (function.script_id && *function.script) {
        struct report_entry *entry = report_index_at(
            &profile->storage->scripts, &function.script_id, sizeof function.script_id);

        profile->failed |= !entry;
        if (entry && !entry->value) /* 0 is the root's function, which has no script */
            entry->value = id;
    }
    return id;
}

uint32_t report_profile_child(struct report_profile *profile, uint32_t parent,
                              const struct prof_function *function, int32_t call_line)
{
    uint32_t function_id = intern_function(profile, *function);
    struct report_node *node =
        REPORT_ITEM(profile, profile->nodes, profile->node_count, REPORT_NODES,
                    (int64_t)((uint64_t)parent << 32 | function_id), call_line);

    if (!node)
        return REPORT_ROOT;
    node->parent = parent;
    node->function = function_id;
    node->call_line = call_line;
    return (uint32_t)(node - profile->nodes);
}

struct prof_node report_profile_node(const struct report_profile *profile, uint32_t node)
{
    const struct report_node *kept = &profile->nodes[node];

    return (struct prof_node){
        .parent = kept->parent,
        .function = &profile->functions[kept->function],
        .call_line = kept->call_line,
        .inlined = kept->inlined,
        .hits = kept->self,
        .requests = kept->requests,
        .lines = kept->lines,
        .deopts = kept->deopts,
        .allocations = kept->allocations,
        .line_count = kept->line_count,
        .deopt_count = kept->deopt_count,
        .allocation_count = kept->allocation_count,
        .tag_count = kept->tag_count,
        .tags = kept->tags,
    };
}

struct report_profile *report_profile_create(const char *title, const char *isolate)
{
    struct {
        struct report_profile profile;
        struct report_profile_storage storage;
    } *both = calloc(1, sizeof *both);

    if (!both)
        return NULL;

    struct report_profile *profile = &both->profile;
    profile->storage = &both->storage;
    profile->title = report_intern_text(profile, title);
    profile->isolate = report_intern_text(profile, isolate);
    /* The root and its function come first, so all that the root holds is zeros. */
    intern_function(profile, (struct prof_function){.name = "(root)", .kind = PROF_SYNTHETIC});
    if (REPORT_ITEM(profile, profile->nodes, profile->node_count, REPORT_NODES))
        return profile;
    report_profile_free(profile);
    return NULL;
}

void report_profile_free(struct report_profile *profile)
{
    if (!profile)
        return;
    for (uint32_t i = 0; i < profile->node_count; i++) {
        free(profile->nodes[i].lines);
        free(profile->nodes[i].tags);
        free(profile->nodes[i].deopts);
        free(profile->nodes[i].allocations);
    }
    report_index_free(&profile->storage->copies);
    report_index_free(&profile->storage->items);
    report_index_free(&profile->storage->scripts);
    free(profile->storage->packed);
    free(profile->nodes);
    free(profile->functions);
    free(profile);
}
