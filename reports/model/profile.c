/* A profile's lifetime, its functions and the shape of its tree. */
#include "model/storage.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_function(const struct prof_function *function)
{
    uint64_t hash = report_hash_text(function->kind, report_or_empty(function->name));

    hash = report_hash_text(hash, report_or_empty(function->script));
    return report_hash_number(
        hash,
        report_pair((uint32_t)function->line, (uint32_t)(function->column ^ function->script_id)));
}

static bool same_function(const struct prof_function *kept, const struct prof_function *given)
{
    return kept->kind == given->kind && kept->line == given->line &&
           kept->column == given->column && kept->script_id == given->script_id &&
           strcmp(kept->name, report_or_empty(given->name)) == 0 &&
           strcmp(kept->script, report_or_empty(given->script)) == 0;
}

static uint32_t find_or_add_function(struct report_profile *profile,
                                     const struct prof_function *function)
{
    struct report_probe probe = {.hash = hash_function(function)};
    uint32_t id = profile->function_count;

    while (report_index_next(&profile->storage->functions, &probe))
        if (same_function(&profile->functions[probe.value], function))
            return (uint32_t)probe.value;

    if (!report_make_room(profile, &profile->functions, id, sizeof *profile->functions))
        return 0;
    profile->functions[profile->function_count++] = (struct prof_function){
        .name = report_copy_text(profile, function->name),
        .script = report_copy_text(profile, function->script),
        .kind = function->kind,
        .script_id = function->script_id,
        .line = function->line,
        .column = function->column,
    };
    report_remember(profile, &profile->storage->functions, probe.hash, id);
    return id;
}

static uint64_t hash_script(int32_t script_id)
{
    return report_hash_number(0, (uint32_t)script_id);
}

const char *report_profile_script(const struct report_profile *profile, int32_t script_id)
{
    struct report_probe probe = {.hash = hash_script(script_id)};

    while (report_index_next(&profile->storage->scripts, &probe))
        if (probe.value >> 32 == (uint32_t)script_id)
            return profile->functions[(uint32_t)probe.value].script;
    return NULL;
}

/* A bailout and a script id are no part of a function's identity, so any mention may bring them. */
static uint32_t intern_function(struct report_profile *profile,
                                const struct prof_function *function)
{
    uint32_t id = find_or_add_function(profile, function);

    if (profile->failed)
        return 0;

    struct prof_function *kept = &profile->functions[id];
    if (function->bailout && !kept->bailout)
        kept->bailout = report_copy_text(profile, function->bailout);
    if (function->script_id && *kept->script &&
        !report_profile_script(profile, function->script_id))
        report_remember(profile, &profile->storage->scripts, hash_script(function->script_id),
                        report_pair((uint32_t)function->script_id, id));
    return id;
}

static bool add_node(struct report_profile *profile, struct report_node node)
{
    if (!report_make_room(profile, &profile->nodes, profile->node_count, sizeof node))
        return false;
    profile->nodes[profile->node_count++] = node;
    return true;
}

uint32_t report_profile_child(struct report_profile *profile, uint32_t parent,
                              const struct prof_function *function, int32_t call_line)
{
    if (profile->failed)
        return REPORT_ROOT;

    struct report_node child = {
        .parent = parent, .function = intern_function(profile, function), .call_line = call_line};
    struct report_probe probe = {
        .hash = report_hash_number(report_pair(parent, child.function), (uint32_t)call_line)};

    while (report_index_next(&profile->storage->children, &probe)) {
        const struct report_node *node = &profile->nodes[probe.value];

        if (node->parent == parent && node->function == child.function &&
            node->call_line == call_line)
            return (uint32_t)probe.value;
    }
    if (add_node(profile, child))
        report_remember(profile, &profile->storage->children, probe.hash, profile->node_count - 1);
    return profile->failed ? REPORT_ROOT : profile->node_count - 1;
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
    static const struct prof_function root = {.name = "(root)", .kind = PROF_SYNTHETIC};
    struct report_profile *profile = calloc(1, sizeof *profile);

    if (!profile)
        return NULL;
    profile->storage = calloc(1, sizeof *profile->storage);
    if (!profile->storage) {
        free(profile);
        return NULL;
    }
    profile->title = report_copy_text(profile, title);
    profile->isolate = report_copy_text(profile, isolate);
    add_node(profile, (struct report_node){.function = intern_function(profile, &root)});
    if (profile->failed) {
        report_profile_free(profile);
        return NULL;
    }
    return profile;
}

static void free_node(struct report_node *node)
{
    for (uint32_t i = 0; i < node->deopt_count; i++) {
        free((void *)node->deopts[i].reason);
        free((void *)node->deopts[i].frames);
    }
    for (uint32_t i = 0; i < node->allocation_count; i++)
        free((void *)node->allocations[i].class_name);
    free(node->lines);
    free(node->tags);
    free(node->deopts);
    free(node->allocations);
}

static void free_storage(struct report_profile_storage *storage)
{
    report_index_free(&storage->functions);
    report_index_free(&storage->children);
    report_index_free(&storage->scripts);
    report_index_free(&storage->deopts);
    report_index_free(&storage->allocations);
    report_index_free(&storage->tags);
    free(storage->packed);
    free(storage);
}

void report_profile_free(struct report_profile *profile)
{
    if (!profile)
        return;
    for (uint32_t i = 0; i < profile->node_count; i++)
        free_node(&profile->nodes[i]);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        free((void *)profile->functions[i].name);
        free((void *)profile->functions[i].script);
        free((void *)profile->functions[i].bailout);
    }
    free_storage(profile->storage);
    free(profile->nodes);
    free(profile->functions);
    free(profile->title);
    free(profile->isolate);
    free(profile);
}
