/* The profiles in a run's result. A profiler that builds no tree gets one from its samples, with no
 * state or tag, since it has reported none. */
#include "run/session.h"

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

void profiles_add_title(struct session *session, const struct session_isolate *isolate,
                        struct title *title)
{
    if (session->request->checks_only)
        return;

    struct run_profile profile = {create_profile(session, title->name, isolate->shown.name),
                                  create_profile(session, title->name, isolate->shown.name)};
    profile.sampled->start_ns = profile.truth->start_ns = sim_now();
    title->profile = session->result->profiles.count;
    *SIM_PUSH(session->result->profiles) = profile;
}

static struct run_profile *profile_of(const struct session *session,
                                      const struct recording *recording)
{
    return &session->result->profiles.items[recording->title->profile];
}

void profiles_stop(struct session *session, const struct recording *recording)
{
    if (session->request->checks_only)
        return;

    struct run_profile *profile = profile_of(session, recording);
    profile->sampled->end_ns = profile->truth->end_ns = sim_now();
    profile->sampled->interval_ns = recording->every * session->settings.interval_ns;
}

void profiles_add_own(struct session *session, const struct recording *recording,
                      const struct prof_profile *own)
{
    if (!session->request->checks_only)
        report_profile_add_core(profile_of(session, recording)->sampled, own);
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

void profiles_add_sample(struct session *session, struct recording *recording,
                         const struct tick *tick, const struct profsim_sample *sample)
{
    if (session->request->checks_only)
        return;

    struct report_profile *profile = profile_of(session, recording)->sampled;
    uint32_t node = REPORT_ROOT;

    if (sample->incomplete || sample->depth == 0)
        node = report_synthetic_child(profile, sample->depth ? "(truncated)" : "(program)");
    for (size_t i = sample->depth; i-- > 0;) {
        struct prof_function function = function_named(session, sample->frames[i].name);

        node = report_profile_child(profile, node, &function, 0);
    }
    report_profile_hit(profile, node, sample->depth ? sample->frames[0].line : 0, 1);
    if (recording->listed_left > 0) {
        recording->listed_left--;
        report_profile_list(profile,
                            &(struct report_sample){.time_ns = tick->time_ns, .node = node});
    }
}
