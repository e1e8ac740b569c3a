#include "run/checks/checks.h"

enum {
    INTERVALS_AWAITED = 3
};

void silence_on_start(struct session_isolate *isolate, const struct recording *recording)
{
    if (isolate->running_count == 0) {
        isolate->profiled_since = recording->start_returned;
        isolate->slowest_every = 0;
    }
    if (recording->every > isolate->slowest_every)
        isolate->slowest_every = recording->every;
}

/* Only unbroken time counts, since a profiler may begin its interval anew at each start. */
void silence_on_time(struct session *session, struct session_thread *thread, uint64_t ns)
{
    const struct session_isolate *isolate = thread->isolate;
    uint64_t late_ns =
        session->scenario->sampler.jitter_ns + session->scenario->sampler.granularity_ns;

    if (session->result->silence.tick_due || !thread->attached || isolate->running_count == 0)
        return;
    if (thread->profiled_since != isolate->profiled_since) {
        thread->profiled_since = isolate->profiled_since;
        thread->profiled_ns = 0;
    }
    thread->profiled_ns += ns;
    session->result->silence.tick_due =
        thread->profiled_ns / INTERVALS_AWAITED / isolate->slowest_every >=
        session->settings.interval_ns + late_ns;
}

void silence_at_end(struct session *session)
{
    session->result->silence.tick_raised =
        session->result->counters.items[OS_RAISED].count > session->scripted_signals;
}

void silence_add_warning(struct sim_text *out, struct silence silence)
{
    if (silence.tick_due && !silence.tick_raised)
        sim_text_add(out,
                     "profsim: warning: the profiler raised no signal, though a profile ran for "
                     "several intervals.\n"
                     "  Usually it is linked dynamically, so that its calls miss the simulator; or "
                     "the adapter's start\n"
                     "  does not start it; or it samples with another signal than the adapter's "
                     ".signal.\n");
}
