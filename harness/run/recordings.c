/* Which profiles run, and which samples belong to each. */
#include "run/checks/checks.h"
#include "run/own_profiles.h"

static struct title *title_named(struct session *session, struct session_isolate *isolate,
                                 const char *name)
{
    size_t index = sim_names_add(&isolate->title_names, name);

    if (index == isolate->titles.count) {
        struct title *title = sim_arena_alloc(&session->arena, sizeof *title);

        title->name = name;
        *SIM_PUSH(isolate->titles) = title;
        profiles_add_title(session, isolate, title);
    }
    return isolate->titles.items[index];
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
    silence_on_start(isolate, recording);
    isolate->running_count++;
}

void recording_stopped(struct session *session, struct session_isolate *isolate,
                       struct recording *recording)
{
    profiles_stop(session, recording);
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
        profiles_add_own(current_session, recording, profile);
    } else {
        violation(current_session, CHECK_PROFILE_TOTAL, sim_thread_self(),
                  "the profiler stopped a profile that was not running");
    }
    sim_host_leave(was_guest);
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
            profiles_add_sample(session, recording, tick, sample);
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
            check_profile_total(session, *each, (*each)->title->name);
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
