#include "run/profiles.h"

#include "run/functions.h"
#include "run/true_time.h"

struct builder {
    run_profile_list *profiles;        /* by title */
    SIM_ARRAY(struct sim_map) true_ns; /* by title */
    struct function_index functions;
    bool lists_samples; /* the output needs them */
};

static struct report_profile *create_profile(const struct run_event *event)
{
    struct report_profile *profile =
        sim_allocated(report_profile_create(event->recording->title, event->isolate->shown.name));

    profile->state_names = sim_state_names;
    profile->state_name_count = SIM_COUNT(sim_state_names);
    profile->tag_names = event->run->scenario->tags;
    profile->tag_name_count = event->run->scenario->tag_count;
    profile->start_ns = profile->end_ns = sim_now();
    return profile;
}

/* A list is kept only if the output needs one, or the script has asked for one. */
static bool keeps_list(const struct builder *builder, const struct recording *recording)
{
    return builder->lists_samples || recording->max_samples != UINT64_MAX;
}

static void add_sample(struct builder *builder, struct report_profile *profile,
                       const struct run_event *event)
{
    const struct recording *recording = event->recording;
    const struct profsim_sample *sample = event->judgement->sample;
    uint32_t node = REPORT_ROOT;

    if (recording->sample_count % recording->every != 0)
        return;
    if (sample->incomplete || sample->depth == 0)
        node = synthetic_child(profile, sample->depth ? "(truncated)" : "(program)");
    for (size_t i = sample->depth; i-- > 0;) {
        struct prof_function function =
            function_named(&builder->functions, event->run->scenario, sample->frames[i].name);

        node = report_profile_child(profile, node, &function, 0);
    }
    report_profile_hit(profile, node, sample->depth ? sample->frames[0].line : 0, 1);
    if (keeps_list(builder, recording) &&
        recording->sample_count / recording->every <= recording->max_samples)
        report_profile_list(profile, &(struct report_sample){
                                         .time_ns = event->judgement->tick->time_ns, .node = node});
}

static void on_recording(void *data, const struct run_event *event)
{
    struct builder *builder = data;
    const struct recording *recording = event->recording;

    if (recording->title_index == builder->profiles->count) {
        *SIM_PUSH(*builder->profiles) =
            (struct run_profile){create_profile(event), create_profile(event)};
        *SIM_PUSH(builder->true_ns) = (struct sim_map){0};
    }

    struct run_profile *profile = &builder->profiles->items[recording->title_index];

    if (event->kind == EVENT_PROFILE) {
        report_profile_merge(profile->sampled, recording->profile, keeps_list(builder, recording));
    } else if (event->kind == EVENT_CLOSED) {
        if (!recording->profile || !recording->profile->lost) /* Otherwise the merge has them. */
            profile->sampled->lost += recording_lost(event->run, recording);
    } else if (event->kind == EVENT_STOPPED) {
        profile->sampled->end_ns = profile->truth->end_ns = sim_now();
        profile->sampled->interval_ns = recording->every * event->run->settings.interval_ns;
    } else if (event->kind == EVENT_RECORDED) {
        add_sample(builder, profile->sampled, event);
        profile->sampled->end_ns =
            SIM_MAX(profile->sampled->end_ns, event->judgement->tick->time_ns);
    }
}

static void on_time(void *data, const struct run_event *event)
{
    struct builder *builder = data;

    SIM_EACH (each, event->isolate->recordings)
        if ((*each)->start_returned != NOT_YET && (*each)->stop_called == NOT_YET)
            true_time_add(&builder->true_ns.items[(*each)->title_index], &event->thread->vm->truth,
                          event->ns);
}

static void on_end(void *data, const struct run_event *event)
{
    struct builder *builder = data;

    for (size_t i = 0; i < builder->true_ns.count; i++) {
        true_time_to_profile(event->run, &builder->true_ns.items[i],
                             builder->profiles->items[i].truth);
        sim_map_free(&builder->true_ns.items[i]);
    }
    free(builder->true_ns.items);
    function_index_free(&builder->functions);
}

void profiles_listen(const struct run *run, bool lists_samples, run_profile_list *profiles,
                     struct sim_arena *arena)
{
    struct builder *builder = sim_arena_alloc(arena, sizeof *builder);

    builder->profiles = profiles;
    builder->lists_samples = lists_samples;
    events_listen((struct run_listener){
        EVENT_BIT(EVENT_STARTING) | EVENT_BIT(EVENT_PROFILE) | EVENT_BIT(EVENT_STOPPED) |
            EVENT_BIT(EVENT_CLOSED) |
            (run->adapter->claims & PROFSIM_PROFILES ? 0 : EVENT_BIT(EVENT_RECORDED)),
        on_recording, builder});
    events_listen((struct run_listener){EVENT_BIT(EVENT_TIME_SPENT), on_time, builder});
    events_listen((struct run_listener){EVENT_BIT(EVENT_END), on_end, builder});
}
