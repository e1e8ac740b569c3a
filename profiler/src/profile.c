#include "profile.h"

#include <stdlib.h>
#include <string.h>

struct prof_profile *prof_profile_create(struct prof_functions *functions, const char *title,
                                         const struct prof_options *ticks,
                                         const struct prof_profile_options *options)
{
    size_t title_bytes = strlen(title) + 1;
    struct prof_profile *profile = calloc(1, sizeof *profile + title_bytes);

    if (!profile)
        return NULL;
    profile->every = options->interval_ns ? (options->interval_ns - 1) / ticks->interval_ns + 1 : 1;
    profile->max_samples = options->max_samples;
    profile->caller_lines = options->caller_lines;
    profile->info.title = memcpy(profile->title, title, title_bytes);
    profile->info.interval_ns = profile->every * ticks->interval_ns;
    profile->info.cpu_time = ticks->cpu_time;
    profile->info.tag_hits = profile->tag_hits;
    if (prof_call_tree_init(&profile->tree, functions, options->caller_lines))
        return profile;
    prof_profile_free(profile);
    return NULL;
}

void prof_profile_finish(struct prof_profile *profile, uint64_t end_ns)
{
    profile->info.end_ns = end_ns;
    profile->info.node_count = (uint32_t)profile->tree.nodes.count;
    prof_call_tree_seal(&profile->tree);
}

void prof_profile_free(struct prof_profile *profile)
{
    if (!profile)
        return;
    prof_call_tree_destroy(&profile->tree);
    free(profile->samples.grown);
    free(profile);
}

/* ---- Hits ---- */

static bool takes(const struct prof_profile *profile, uint64_t tick_number)
{
    return profile->every == 1 || tick_number % profile->every == 0;
}

static bool reserve_hit(struct prof_profile *profile, const struct prof_sample *sample,
                        struct prof_overlap overlap)
{
    profile->reserved_leaf = prof_call_tree_add_path(&profile->tree, sample, overlap);
    return profile->reserved_leaf &&
           prof_tree_node_reserve_hit(profile->reserved_leaf, sample->frames[0].line, sample->tag);
}

/* The hit counts even if the list cannot grow, so that asking for a list changes no tree. */
static void list_sample(struct prof_profile *profile, const struct prof_sample *sample,
                        struct prof_counters *counters)
{
    struct prof_profile_info *info = &profile->info;
    /* Another thread's handler may have read the clock just before the start. */
    uint64_t time_ns = sample->time_ns > info->start_ns ? sample->time_ns : info->start_ns;

    if (info->listed_count == profile->max_samples)
        prof_count(counters, PROF_SAMPLES_UNLISTED);
    else if (prof_sample_list_add(&profile->samples, time_ns, profile->reserved_leaf->id,
                                  sample->state, sample->tag))
        info->listed_count++;
    else
        prof_count(counters, PROF_LIST_NO_MEMORY);
}

static void add_hit(struct prof_profile *profile, const struct prof_sample *sample,
                    struct prof_counters *counters)
{
    struct prof_profile_info *info = &profile->info;

    prof_tree_node_add_hit(profile->reserved_leaf, sample->frames[0].line, sample->tag);
    info->hit_count++;
    info->state_hits[sample->state]++;
    profile->tag_hits[sample->tag]++;
    if (profile->max_samples > 0)
        list_sample(profile, sample, counters);
}

bool prof_profiles_add_hit(struct prof_profile *first, const struct prof_sample *sample,
                           struct prof_overlap overlap, uint64_t tick_number,
                           struct prof_counters *counters)
{
    for (struct prof_profile *profile = first; profile; profile = profile->next)
        if (takes(profile, tick_number) && !reserve_hit(profile, sample, overlap))
            return false;
    for (struct prof_profile *profile = first; profile; profile = profile->next)
        if (takes(profile, tick_number))
            add_hit(profile, sample, counters);
    return true;
}

void prof_profiles_meet(struct prof_profile *first, const struct prof_sample *sample,
                        uint64_t tick_number)
{
    for (struct prof_profile *profile = first; profile; profile = profile->next)
        if (takes(profile, tick_number))
            prof_call_tree_meet(profile->reserved_leaf, sample);
}

/* ---- Reading a finished profile ---- */

const struct prof_profile_info *prof_profile_info(const struct prof_profile *profile)
{
    return &profile->info;
}

void prof_profile_node(const struct prof_profile *profile, uint32_t id, struct prof_node *node)
{
    if (id >= profile->info.node_count) {
        *node = (struct prof_node){0};
        return;
    }
    const struct prof_tree_node *own = prof_call_tree_node(&profile->tree, id);
    *node = (struct prof_node){.parent = own->parent->id,
                               .function = own->function,
                               .call_line = own->call_line,
                               .inlined = own->inlined,
                               .hits = own->hits,
                               .requests = own->requests,
                               .lines = own->lines.items,
                               .deopts = own->deopts.items,
                               .allocations = own->allocations.items,
                               .line_count = (uint32_t)own->lines.count,
                               .deopt_count = (uint32_t)own->deopts.count,
                               .allocation_count = (uint32_t)own->allocations.count,
                               .tag_count = (uint32_t)own->tags.count,
                               .tags = own->tags.items};
}

bool prof_profile_next_sample(const struct prof_profile *profile, struct prof_cursor *cursor)
{
    return prof_sample_list_next(&profile->samples, cursor);
}
