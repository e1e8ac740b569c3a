/* Which profiles run, and which samples belong to each. */
#include "checks/checks.h"
#include "run/own_profiles.h"

static struct report_profile *create_profile(const struct session *session, const char *title,
                                             const char *isolate)
{
    struct report_profile *profile = report_profile_create(title, isolate);

    if (!profile)
        sim_out_of_memory();
    profile->state_names = sim_state_names;
    profile->state_name_count = SIM_COUNT(sim_state_names);
    profile->tag_names = session->scenario->tags;
    profile->tag_name_count = session->scenario->tag_count;
    return profile;
}

static struct title *title_named(struct session *session, struct session_isolate *isolate,
                                 const char *name)
{
    size_t index = sim_names_add(&isolate->title_names, name);

    if (index == isolate->titles.count) {
        struct title *title = sim_arena_alloc(&session->arena, sizeof *title);

        title->profile = session->result->profiles.count;
        *SIM_PUSH(isolate->titles) = title;
        *SIM_PUSH(session->result->profiles) =
            (struct run_profile){create_profile(session, name, isolate->shown.name),
                                 create_profile(session, name, isolate->shown.name)};
        SIM_LAST(session->result->profiles)->sampled->start_ns = sim_now();
        SIM_LAST(session->result->profiles)->truth->start_ns = sim_now();
    }
    return isolate->titles.items[index];
}

static struct run_profile *profile_of(const struct session *session,
                                      const struct recording *recording)
{
    return &session->result->profiles.items[recording->title->profile];
}

struct recording *recording_find(struct session_isolate *isolate, const char *title)
{
    size_t index = sim_names_find(&isolate->title_names, title);

    return index == SIM_NO_NAME ? NULL : isolate->titles.items[index]->running;
}

struct recording *recording_begin(struct session *session, struct session_isolate *isolate,
                                  const struct profsim_start *start)
{
    struct recording *recording = sim_alloc(1, sizeof *recording);
    uint64_t interval_ns = session->settings.interval_ns;

    *recording = (struct recording){
        .title = title_named(session, isolate, start->title),
        .start_called = ++session->moment,
        .start_returned = NOT_YET,
        .stop_called = NOT_YET,
        .stop_returned = NOT_YET,
        .every = start->interval_ns ? (start->interval_ns - 1) / interval_ns + 1 : 1,
        .listed_left = start->max_samples,
    };
    profile_of(session, recording)->sampled->interval_ns = recording->every * interval_ns;
    *SIM_PUSH(isolate->recordings) = recording;
    return recording;
}

void recording_started(struct session *session, struct session_isolate *isolate,
                       struct recording *recording, bool succeeded)
{
    if (!succeeded) { /* It is still the newest, since starts do not overlap. */
        isolate->recordings.count--;
        free(recording);
        return;
    }
    sim_vm_settle(isolate->vm);
    recording->start_returned = ++session->moment;
    recording->title->running = recording;
    isolate->running_count++;
}

void recording_stopped(struct session *session, struct session_isolate *isolate,
                       struct recording *recording)
{
    struct run_profile *profile = profile_of(session, recording);

    profile->sampled->end_ns = profile->truth->end_ns = sim_now();
    recording->stop_returned = ++session->moment;
    recording->title->running = NULL;
    isolate->running_count--;
    isolate->stopping = NULL;
    if (isolate->ticks_waiting == 0)
        recordings_retire(session, isolate, false);
}

void profsim_report_profile(struct profsim_isolate *isolate, const struct prof_profile *profile)
{
    bool was_guest = sim_host_enter();
    struct recording *recording = ((struct session_isolate *)isolate)->stopping;

    if (recording) {
        recording->hits = prof_profile_info(profile)->hit_count;
        report_profile_add_core(profile_of(current_session, recording)->sampled, profile);
    } else {
        violation(current_session, CHECK_PROFILE_TOTAL, sim_thread_self(),
                  "the profiler stopped a profile that was not running");
    }
    sim_host_leave(was_guest);
}

/* A bare name gets the script and line of the routine that bears it. */
static struct prof_function function_named(struct session *session, const char *name)
{
    const struct sim_scenario *scenario = session->scenario;

    if (session->routine_names.count == 0)
        for (uint32_t i = 0; i < scenario->routine_count; i++)
            if (scenario->routines[i]->kind != SIM_ROUTINE_SCRIPT &&
                sim_names_add(&session->routine_names, scenario->routines[i]->name) ==
                    session->named_routines.count)
                *SIM_PUSH(session->named_routines) = scenario->routines[i];

    size_t index = sim_names_find(&session->routine_names, name);
    if (index == SIM_NO_NAME)
        return (struct prof_function){.name = name, .script = "", .kind = PROF_SYNTHETIC};
    return report_function_of(session->named_routines.items[index]);
}

static void add_to_profile(struct session *session, struct recording *recording,
                           const struct tick *tick, const struct profsim_sample *sample)
{
    struct report_profile *profile = profile_of(session, recording)->sampled;
    uint32_t node = REPORT_ROOT;

    if (sample->incomplete || sample->depth == 0)
        node = report_synthetic_child(profile, sample->depth ? "(truncated)" : "(program)");
    for (size_t i = sample->depth; i-- > 0;) {
        struct prof_function function = function_named(session, sample->frames[i].name);

        node = report_profile_child(profile, node, &function, 0);
    }
    report_profile_hit(profile, node, sample->depth ? sample->frames[0].line : 0, 1);
    profile->state_hits[tick->state]++;
    profile->tag_hits[tick->tag]++;
    if (recording->listed_left > 0) {
        recording->listed_left--;
        report_profile_list(profile,
                            &(struct report_sample){tick->time_ns, node, tick->state, tick->tag});
    }
}

void recordings_add_sample(struct session *session, struct session_isolate *isolate,
                           const struct tick *tick, const struct profsim_sample *sample)
{
    bool own = session->adapter->claims & PROFSIM_OWN_PROFILES;

    SIM_EACH (each, isolate->recordings) {
        struct recording *recording = *each;

        if (tick->left < recording->start_called || tick->entered > recording->stop_returned)
            continue;
        recording->possible++;
        recording->certain +=
            tick->entered > recording->start_returned && tick->left < recording->stop_called;
        if (!own && recording->possible % recording->every == 0)
            add_to_profile(session, recording, tick, sample);
    }
}

void recordings_retire(struct session *session, struct session_isolate *isolate, bool run_over)
{
    size_t kept = 0;

    SIM_EACH (each, isolate->recordings) {
        if ((*each)->stop_returned == NOT_YET && !run_over) {
            isolate->recordings.items[kept++] = *each;
            continue;
        }
        if (session->adapter->claims & PROFSIM_OWN_PROFILES)
            check_profile_total(session, *each, profile_of(session, *each)->sampled->title);
        free(*each);
    }
    isolate->recordings.count = kept;
}

void recordings_free(struct session_isolate *isolate)
{
    SIM_EACH (recording, isolate->recordings)
        free(*recording);
    SIM_EACH (title, isolate->titles)
        sim_map_free(&(*title)->true_ns);
    free(isolate->recordings.items);
    free(isolate->titles.items);
    sim_names_free(&isolate->title_names);
}
