#include "views/page/tally.h"

#include "run/true_time.h"

static struct title_tally *count_tick(struct tally *tally, const char *title,
                                      const struct tick *tick)
{
    size_t index = sim_names_add(&tally->titles, title);

    if (index == tally->by_title.count)
        *SIM_PUSH(tally->by_title) = (struct title_tally){0};
    true_time_add(&tally->by_title.items[index].stacks, &tick->truth, 1);
    return &tally->by_title.items[index];
}

static void count_loss(struct tally *tally, const struct run_isolate *isolate,
                       const struct tick *tick)
{
    SIM_EACH (each, isolate->recordings)
        if (tick->left >= (*each)->start_called && tick->entered <= (*each)->stop_returned)
            count_tick(tally, (*each)->title, tick);
}

static void measure_gap(struct tally *tally, size_t thread, uint64_t time_ns)
{
    uint64_t *last = sim_map_at(&tally->last_ns, thread + 1), gap_ns = time_ns + 1 - *last;

    if (*last) {
        tally->gap_ns.min = tally->has_gap ? SIM_MIN(tally->gap_ns.min, gap_ns) : gap_ns;
        tally->gap_ns.max = SIM_MAX(tally->gap_ns.max, gap_ns);
        tally->has_gap = true;
    }
    *last = time_ns + 1;
}

static void finish(struct tally *tally, const struct run *run)
{
    for (size_t i = 0; i < tally->titles.count; i++) {
        struct report_profile *profile =
            sim_allocated(report_profile_create(tally->titles.items[i], ""));

        true_time_to_profile(run, &tally->by_title.items[i].stacks, profile);
        *SIM_PUSH(tally->at_ticks) = (struct run_profile){.sampled = profile};
    }
}

void tally_add(struct tally *tally, const struct run_event *event)
{
    if (event->kind == EVENT_TICK)
        measure_gap(tally, event->thread->index, event->tick->time_ns);
    else if (event->kind == EVENT_SCRIPTED_SIGNAL)
        tally->placed = true;
    else if (event->kind == EVENT_RECORDED)
        count_tick(tally, event->recording->title, event->judgement->tick)->samples++;
    else if (event->kind == EVENT_VERDICT && event->judgement->verdict == VERDICT_DECLINED)
        count_loss(tally, event->thread->isolate, event->judgement->tick);
    else if (event->kind == EVENT_END)
        finish(tally, event->run);
}

static uint64_t count_samples(const struct report_profile *profile)
{
    uint64_t count = 0;

    for (const struct report_node *node = profile->nodes;
         node < profile->nodes + profile->node_count; node++)
        if (strcmp(profile->functions[node->function].name, REPORT_LOST) != 0)
            count += node->self;
    return count;
}

struct run_profile *tally_matching(const struct tally *tally, const run_profile_list *profiles,
                                   const char *title)
{
    size_t index = sim_names_find(&tally->titles, title);
    uint64_t samples = 0;

    SIM_EACH (profile, *profiles)
        samples += count_samples(profile->sampled);
    return index < tally->at_ticks.count && samples == tally->by_title.items[index].samples
               ? &tally->at_ticks.items[index]
               : NULL;
}

void tally_free(struct tally *tally)
{
    SIM_EACH (title, tally->by_title)
        sim_map_free(&title->stacks);
    SIM_EACH (profile, tally->at_ticks)
        report_profile_free(profile->sampled);
    free(tally->by_title.items);
    free(tally->at_ticks.items);
    sim_names_free(&tally->titles);
    sim_map_free(&tally->last_ns);
}
