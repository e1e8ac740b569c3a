#include "pending.h"

#include "event.h"
#include "scheduler.h"
#include "signals.h"
#include "sim/random.h"

static struct sim_pending process;
static uint64_t picks; /* among busy threads, so far in this run */

static struct sim_pending *pending_of(struct sim_thread *holder)
{
    return holder ? &holder->pending : &process;
}

static void count(enum sim_os_event_kind kind, struct sim_thread *holder, int signal,
                  uint64_t times)
{
    if (times)
        sim_emit(&(struct sim_os_event){kind, holder, signal, times, NULL});
}

static bool accepts(const struct sim_thread *thread, int signal)
{
    return thread->state != SIM_ENDED && !(thread->blocked & sim_signal_bit(signal));
}

static struct sim_thread *pick_busy(int signal)
{
    size_t busy = sim_process_clock.rate;
    struct sim_random random = sim_random_stream(sim_kernel.config.seed, SIM_FOR_TARGETS, picks++);
    size_t first = sim_random_below(&random, busy);

    for (size_t i = 0; i < busy; i++)
        if (accepts(sim_busy_thread((first + i) % busy), signal))
            return sim_busy_thread((first + i) % busy);
    return NULL;
}

/* Prefers a busy thread, then one of the VM's, then any. */
static struct sim_thread *pick_taker(int signal)
{
    struct sim_thread *busy = sim_kernel.config.signal_first ? NULL : pick_busy(signal);
    struct sim_thread *spawned = NULL, *any = NULL;

    for (struct sim_thread *thread = sim_living_after(NULL); thread && !busy;
         thread = sim_living_after(thread)) {
        if (!accepts(thread, signal))
            continue;
        busy = thread->clock.rate ? thread : NULL;
        spawned = !spawned && thread->run_host && thread->id ? thread : spawned;
        any = any ? any : thread;
        if (spawned && !sim_process_clock.rate)
            break;
    }
    return busy ? busy : spawned ? spawned : any;
}

static void rouse(struct sim_thread *thread)
{
    if (sim_signals_due(thread))
        sim_make_ready(thread);
}

/* Offers one of the process's signals to a thread, or to none. */
static void offer(int signal, struct sim_thread *taker)
{
    struct sim_pending_signal *slot = &process.signals[signal];

    if (slot->taker)
        slot->taker->offered &= ~sim_signal_bit(signal);
    slot->taker = taker;
    if (taker) {
        taker->offered |= sim_signal_bit(signal);
        rouse(taker);
    }
}

/* Follows a change in what the thread accepts. */
static void offer_again(struct sim_thread *thread)
{
    for (uint64_t left = process.arrived; left; left &= left - 1) {
        int signal = sim_lowest_signal(left);
        const struct sim_thread *taker = process.signals[signal].taker;

        if (!taker && accepts(thread, signal))
            offer(signal, thread);
        else if (taker && !accepts(taker, signal))
            offer(signal, pick_taker(signal));
    }
}

static void arrive(struct sim_alarm *arrival)
{
    struct sim_pending_signal *slot = SIM_OWNER(arrival, struct sim_pending_signal, arrival);

    pending_of(slot->holder)->arrived |= sim_signal_bit(slot->signal);
    if (slot->holder)
        rouse(slot->holder);
    else if (!slot->taker)
        offer(slot->signal, pick_taker(slot->signal));
}

static void withdraw(struct sim_thread *holder, int signal)
{
    struct sim_pending *pending = pending_of(holder);

    pending->raised &= ~sim_signal_bit(signal);
    pending->arrived &= ~sim_signal_bit(signal);
    sim_alarm_cancel(&pending->signals[signal].arrival);
    sim_let_go(pending->signals[signal].origin.sender);
    sim_let_go(pending->signals[signal].origin.timer);
    if (!holder)
        offer(signal, NULL);
}

void sim_raise(struct sim_thread *target, int signal, const struct sim_origin *origin,
               uint64_t latency_ns)
{
    struct sim_pending *pending = pending_of(target);
    struct sim_pending_signal *slot = &pending->signals[signal];
    const struct sim_thread *addressee = target ? target : sim_thread_by_id(0);

    if (target && target->state == SIM_ENDED) {
        sim_emit(&(struct sim_os_event){SIM_DEAD_THREAD_SIGNALLED, origin->sender, signal, 1,
                                        target->name});
        return;
    }
    count(SIM_SIGNAL_RAISED, target, signal, origin->count);
    if (pending->raised & sim_signal_bit(signal)) {
        if (origin->timer == slot->origin.timer)
            slot->origin.count += origin->count;
        count(SIM_SIGNAL_MERGED, target, signal, origin->count);
    } else if (sim_signal_is_ignored(signal) && !(addressee->blocked & sim_signal_bit(signal))) {
        /* A blocked one is kept, since the action may change before it is unblocked. */
        count(SIM_SIGNAL_DISCARDED, target, signal, origin->count);
        return;
    } else {
        pending->raised |= sim_signal_bit(signal);
        *slot = (struct sim_pending_signal){
            signal, *origin, {arrive, target ? target : origin->sender, 0}, target, NULL};
        sim_hold(origin->sender);
        sim_hold(origin->timer);
        if (latency_ns)
            sim_alarm_set(&slot->arrival, sim_add_ns(sim_kernel.now_ns, latency_ns), SIM_EARLY);
        count(SIM_SIGNAL_MERGED, target, signal, origin->count - 1);
    }
    if (!latency_ns) {
        sim_alarm_cancel(&slot->arrival);
        arrive(&slot->arrival);
    }
}

void sim_signal_send(struct sim_thread *thread, int signal)
{
    bool was_guest = sim_host_enter();

    if (signal < 1 || signal >= SIM_SIGNAL_LIMIT)
        sim_stop(SIM_UNMODELLED, signal, "the simulator does not model signal %d", signal);
    thread->delayed &= ~sim_signal_bit(signal);
    sim_raise(thread, signal, &(struct sim_origin){sim_kernel.current, NULL, 1, SI_TKILL}, 0);
    sim_signals_take();
    sim_host_leave(was_guest);
}

struct sim_origin sim_pending_take(struct sim_thread *thread, int signal)
{
    struct sim_thread *holder = thread->pending.arrived & sim_signal_bit(signal) ? thread : NULL;

    withdraw(holder, signal);
    return pending_of(holder)->signals[signal].origin;
}

uint64_t sim_pending_set(const struct sim_thread *thread)
{
    return thread->pending.arrived | process.arrived;
}

void sim_pending_set_mask(struct sim_thread *thread, uint64_t blocked)
{
    thread->blocked = blocked & ~(sim_signal_bit(SIGKILL) | sim_signal_bit(SIGSTOP));
    offer_again(thread);
}

static void discard(struct sim_thread *holder, int signal)
{
    if (pending_of(holder)->raised & sim_signal_bit(signal)) {
        withdraw(holder, signal);
        count(SIM_SIGNAL_DISCARDED, holder, signal, 1);
    }
}

void sim_pending_discard_signal(int signal)
{
    discard(NULL, signal);
    for (struct sim_thread *thread = sim_living_after(NULL); thread;
         thread = sim_living_after(thread))
        discard(thread, signal);
}

void sim_pending_discard_thread(struct sim_thread *ended)
{
    while (ended->pending.raised)
        discard(ended, sim_lowest_signal(ended->pending.raised));
    offer_again(ended);
}

void sim_pending_finish(struct sim_os_result *result)
{
    result->signals_pending = (uint64_t)__builtin_popcountll(process.raised);
    for (struct sim_thread *thread = sim_living_after(NULL); thread;
         thread = sim_living_after(thread))
        result->signals_pending += (uint64_t)__builtin_popcountll(thread->pending.raised);
    process.raised = process.arrived = picks = 0;
}
