#include "run/recordings.h"

#include "report/profile.h"

struct title {
    size_t index;
    struct recording *running;
};

struct isolate_titles {
    struct sim_names names;
    SIM_ARRAY(struct title) titles; /* numbered as the names are */
};

struct recordings {
    struct run *run;
    size_t title_count, slot_count;
    SIM_ARRAY(size_t) free_slots;
    struct isolate_titles isolates[];
};

static struct title *title_named(struct recordings *recordings, const struct run_isolate *isolate,
                                 const char *name)
{
    struct isolate_titles *known = &recordings->isolates[isolate->index];
    size_t index = sim_names_find(&known->names, name);

    return index == SIM_NO_NAME ? NULL : &known->titles.items[index];
}

static void release(struct recordings *recordings, struct recording *recording)
{
    *SIM_PUSH(recordings->free_slots) = recording->slot;
    report_profile_free(recording->profile);
    free(recording);
}

/* Closes those that have stopped, or all. */
static void close_recordings(struct recordings *recordings, struct run_isolate *isolate, bool all)
{
    size_t kept = 0;

    SIM_EACH (each, isolate->recordings) {
        if ((*each)->stop_returned == NOT_YET && !all) {
            isolate->recordings.items[kept++] = *each;
        } else {
            if (!(*each)->abandoned)
                EMIT(EVENT_CLOSED, .isolate = isolate, .recording = *each);
            release(recordings, *each);
        }
    }
    isolate->recordings.count = kept;
}

struct recording *recordings_start(struct recordings *recordings, struct run_isolate *isolate,
                                   const struct profsim_start *start)
{
    struct isolate_titles *known = &recordings->isolates[isolate->index];
    uint64_t interval_ns = recordings->run->settings.interval_ns;

    if (isolate->running_count == PROFSIM_PROFILES_MAX)
        return NULL;

    size_t index = sim_names_add(&known->names, start->title);

    if (index == known->titles.count)
        *SIM_PUSH(known->titles) = (struct title){.index = recordings->title_count++};
    if (known->titles.items[index].running)
        return NULL;

    struct recording *recording = sim_resize(NULL, 1, sizeof *recording);

    *recording = (struct recording){
        .title = start->title,
        .title_index = known->titles.items[index].index,
        .slot = recordings->free_slots.count
                    ? recordings->free_slots.items[--recordings->free_slots.count]
                    : recordings->slot_count++,
        .start_called = events_next_moment(),
        .start_returned = NOT_YET,
        .stop_called = NOT_YET,
        .stop_returned = NOT_YET,
        .interval_ns = start->interval_ns,
        .every = start->interval_ns ? (start->interval_ns - 1) / interval_ns + 1 : 1,
        .max_samples = start->max_samples,
        .start_ns.min = sim_now(),
    };
    *SIM_PUSH(isolate->recordings) = recording;
    EMIT(EVENT_STARTING, .isolate = isolate, .recording = recording);
    return recording;
}

void recordings_started(struct recordings *recordings, struct run_isolate *isolate,
                        struct recording *recording, bool succeeded)
{
    if (!succeeded) {
        isolate->recordings.count--; /* It is still the newest, since starts do not overlap. */
        EMIT(EVENT_START_FAILED, .isolate = isolate, .recording = recording);
        release(recordings, recording);
        return;
    }
    sim_vm_settle(isolate->threads->vm->isolate);
    recording->start_returned = events_next_moment();
    recording->start_ns.max = sim_now();
    title_named(recordings, isolate, recording->title)->running = recording;
    isolate->running_count++;
    EMIT(EVENT_STARTED, .isolate = isolate, .recording = recording);
}

struct recording *recordings_running(struct recordings *recordings,
                                     const struct run_isolate *isolate, const char *title)
{
    const struct title *known = title_named(recordings, isolate, title);

    return known ? known->running : NULL;
}

bool recordings_stop(struct recordings *recordings, struct run_isolate *isolate, const char *title,
                     struct sim_place place)
{
    isolate->stopping = recordings_running(recordings, isolate, title);
    if (!isolate->stopping)
        return false;
    sim_vm_settle(isolate->threads->vm->isolate);
    isolate->stopping->stop_called = events_next_moment();
    isolate->stopping->stop_ns.min = sim_now();
    isolate->stopping->stop_place = place;
    for (uint32_t i = 0; i < recordings->run->scenario->isolates[isolate->index].thread_count; i++)
        isolate->stopping->handlers_at_stop +=
            isolate->threads[i].attached && sim_thread_in_handler(isolate->threads[i].vm->os);
    return true;
}

void recordings_stopped(struct recordings *recordings, struct run_isolate *isolate)
{
    struct recording *recording = isolate->stopping;

    recording->stop_returned = events_next_moment();
    recording->stop_ns.max = sim_now();
    title_named(recordings, isolate, recording->title)->running = NULL;
    isolate->running_count--;
    isolate->stopping = NULL;
    EMIT(EVENT_STOPPED, .isolate = isolate, .recording = recording);
    if (isolate->ticks_waiting + isolate->occasions_waiting == 0)
        close_recordings(recordings, isolate, false);
}

void recordings_abandon(struct recordings *recordings, struct run_isolate *isolate,
                        const char *title)
{
    if (!recordings_stop(recordings, isolate, title, (struct sim_place){0}))
        return;
    isolate->stopping->abandoned = true;
    recordings_stopped(recordings, isolate);
}

const char *recordings_next_running(const struct recordings *recordings,
                                    const struct run_isolate *isolate, size_t *next)
{
    const struct isolate_titles *known = &recordings->isolates[isolate->index];

    while (*next < known->titles.count)
        if (known->titles.items[(*next)++].running)
            return known->names.items[*next - 1];
    return NULL;
}

bool recordings_cover(const struct run_isolate *isolate, const char *title)
{
    SIM_EACH (each, isolate->recordings)
        if (title && (*each)->stop_returned == NOT_YET && strcmp(title, (*each)->title) == 0)
            return true;
    return !title;
}

/* ---- Listening ---- */

/* A thread that comes or goes may be a stranger to the profiler, and a tick that waits for a
 * safepoint may outlast the profile. */
static bool is_surely_lost_to(const struct recording *recording, const struct run_event *event)
{
    const char *reason = event->judgement->reason;

    return recording_encloses(recording, event->judgement->tick) && event->thread->attached &&
           !event->thread->detaching && reason &&
           strncmp(reason, LOSS_PREFIX, strlen(LOSS_PREFIX)) == 0 &&
           (!event->run->adapter->safepoint || recording->stop_called == NOT_YET);
}

static void on_verdict(void *recordings, const struct run_event *event)
{
    struct run_isolate *isolate = event->thread->isolate;
    const struct tick *tick = event->judgement->tick;

    bool declined = event->judgement->verdict == VERDICT_DECLINED;

    SIM_EACH (each, isolate->recordings) {
        (*each)->most_lost += declined && tick->entered < (*each)->stop_returned;
        if (tick->left < (*each)->start_called || tick->entered > (*each)->stop_returned)
            continue;
        if (declined) {
            (*each)->declined_count++;
            (*each)->least_lost += is_surely_lost_to(*each, event);
            continue;
        }
        (*each)->sample_count++;
        (*each)->enclosed_count += recording_encloses(*each, tick);
        EMIT(EVENT_RECORDED, .thread = event->thread, .recording = *each,
             .judgement = event->judgement);
    }
    if (isolate->ticks_waiting + isolate->occasions_waiting == 0 &&
        isolate->recordings.count > isolate->running_count)
        close_recordings(recordings, isolate, false);
}

static void on_end(void *data, const struct run_event *event)
{
    struct recordings *recordings = data;

    for (uint32_t i = 0; i < recordings->run->scenario->isolate_count; i++) {
        struct run_isolate *isolate = &recordings->run->isolates[i];

        if (event->os_result->finished)
            close_recordings(recordings, isolate, true);
        SIM_EACH (each, isolate->recordings)
            release(recordings, *each);
        free(isolate->recordings.items);
        isolate->recordings.items = NULL;
        isolate->recordings.count = 0;
        isolate->stopping = NULL;
        free(recordings->isolates[i].titles.items);
        sim_names_free(&recordings->isolates[i].names);
    }
    free(recordings->free_slots.items);
}

struct recordings *recordings_create(struct run *run, struct sim_arena *arena)
{
    struct recordings *recordings = sim_arena_alloc(
        arena, sizeof *recordings + run->scenario->isolate_count * sizeof *recordings->isolates);

    recordings->run = run;
    events_listen((struct run_listener){EVENT_BIT(EVENT_VERDICT), on_verdict, recordings});
    events_listen((struct run_listener){EVENT_BIT(EVENT_END), on_end, recordings});
    return recordings;
}
