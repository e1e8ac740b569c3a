#include "pending.h"

#include "event.h"
#include "scheduler.h"
#include "signals.h"
#include "sim/random.h"
#include "timer.h"
#include "weak.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_QUEUED = 16384 /* as by RLIMIT_SIGPENDING */
};

#define SYNCHRONOUS                                                              \
    (sim_signal_bit(SIGSEGV) | sim_signal_bit(SIGBUS) | sim_signal_bit(SIGILL) | \
     sim_signal_bit(SIGTRAP) | sim_signal_bit(SIGFPE) | sim_signal_bit(SIGSYS))

struct sim_queued {
    struct sim_link in_queue; /* a spare one is in a chain, by `next` */
    int signal;
    bool arrived;
    struct sim_origin origin;
    struct sim_alarm arrival;
    struct sim_thread *holder; /* NULL for the process */
};

static struct sim_pending process;
/* The thread that each signal of the process is offered to, or NULL. */
static struct sim_thread *takers[SIM_SIGNAL_LIMIT];
static struct sim_link *spares; /* kept across runs */
static uint64_t queued_count;
static uint64_t picks; /* among busy threads, so far in this run */

static struct sim_pending *pending_of(struct sim_thread *holder)
{
    return holder ? &holder->pending : &process;
}

static void count(enum sim_os_event_kind kind, struct sim_thread *holder, int signal,
                  uint64_t times)
{
    if (times)
        sim_emit(&(struct sim_os_event){kind, holder, signal, .count = times});
}

/* Returns the oldest, or NULL. */
static inline struct sim_queued *find(const struct sim_pending *pending, int signal, bool arrived)
{
    for (struct sim_link *link = pending->queue; link; link = sim_list_next(pending->queue, link)) {
        struct sim_queued *queued = SIM_OWNER(link, struct sim_queued, in_queue);

        if (queued->signal == signal && (queued->arrived || !arrived))
            return queued;
    }
    return NULL;
}

/* ---- Who takes a signal for the process ---- */

static bool awaits(const struct sim_thread *thread, int signal)
{
    const struct sim_signal_wait *wait = thread->signal_wait;

    return wait && !wait->wait.outcome && wait->awaited & sim_signal_bit(signal);
}

bool sim_thread_blocks(const struct sim_thread *thread, int signal)
{
    return thread->blocked & sim_signal_bit(signal);
}

static bool accepts(const struct sim_thread *thread, int signal)
{
    return thread->state != SIM_ENDED &&
           (!sim_thread_blocks(thread, signal) || awaits(thread, signal));
}

struct sim_thread *sim_main_thread(void)
{
    struct sim_thread *first = sim_kernel.leader;

    for (struct sim_thread *thread = first; thread && first->aside;
         thread = sim_living_after(thread))
        if (thread->run_host && !thread->aside)
            return thread;
    return first;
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

/* Prefers the main thread, unless CPU time raised the signal. Then a busy thread, then one of the
 * VM's, then any. */
static struct sim_thread *pick_taker(int signal)
{
    const struct sim_timer *timer = find(&process, signal, true)->origin.timer;

    if (!(timer && sim_timer_counts_cpu(timer)) && accepts(sim_main_thread(), signal))
        return sim_main_thread();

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

static void take(struct sim_pending *pending, int signal, siginfo_t *info);
static void offer(int signal, struct sim_thread *taker);

/* A thread that waits for the signal is handed it at once. */
static inline void rouse(struct sim_thread *thread, struct sim_pending *pending, int signal)
{
    if (awaits(thread, signal)) {
        sim_wake(&thread->signal_wait->wait, SIM_WOKEN);
        thread->signal_wait->source = pending;
        take(pending, signal, thread->signal_wait->info);
        count(SIM_SIGNAL_ACCEPTED, thread, signal, 1);
        if (takers[signal] == thread)
            offer(signal, pick_taker(signal));
    } else if (sim_signals_due(thread)) {
        sim_make_ready(thread);
    }
}

/* Offers one of the process's signals to a thread, or to none. */
static void offer(int signal, struct sim_thread *taker)
{
    if (takers[signal])
        takers[signal]->offered &= ~sim_signal_bit(signal);
    takers[signal] = taker;
    if (taker) {
        taker->offered |= sim_signal_bit(signal);
        rouse(taker, &process, signal);
    }
}

/* Follows a change in what the thread accepts. */
static void offer_again(struct sim_thread *thread)
{
    for (uint64_t left = process.arrived; left; left &= left - 1) {
        int signal = sim_lowest_signal(left);

        if (!takers[signal] && accepts(thread, signal))
            offer(signal, thread);
        else if (takers[signal] && !accepts(takers[signal], signal))
            offer(signal, pick_taker(signal));
    }
}

/* ---- The queues ---- */

static inline void arrive(struct sim_alarm *arrival)
{
    struct sim_queued *queued = SIM_OWNER(arrival, struct sim_queued, arrival);

    queued->arrived = true;
    pending_of(queued->holder)->arrived |= sim_signal_bit(queued->signal);
    if (queued->holder)
        rouse(queued->holder, &queued->holder->pending, queued->signal);
    else if (!takers[queued->signal])
        offer(queued->signal, pick_taker(queued->signal));
}

static struct sim_queued *enqueue(struct sim_thread *holder, int signal,
                                  const struct sim_origin *origin)
{
    struct sim_queued *queued =
        spares ? SIM_OWNER(spares, struct sim_queued, in_queue) : sim_alloc(1, sizeof *queued);

    spares = queued->in_queue.next;
    queued->signal = signal;
    queued->arrived = false;
    queued->origin = *origin;
    queued->arrival =
        (struct sim_alarm){arrive, holder ? holder : origin->sender, .realtime = false};
    queued->holder = holder;
    sim_list_append(&pending_of(holder)->queue, &queued->in_queue);
    pending_of(holder)->raised |= sim_signal_bit(signal);
    queued_count++;
    sim_hold(origin->sender);
    if (origin->timer) {
        sim_hold(origin->timer);
        origin->timer->queued = queued;
    }
    return queued;
}

static inline void make_spare(struct sim_pending *pending, struct sim_link *link)
{
    sim_list_remove(&pending->queue, link);
    link->next = spares;
    spares = link;
    queued_count--;
}

static inline void withdraw(struct sim_pending *pending, struct sim_queued *queued)
{
    int signal = queued->signal;

    make_spare(pending, &queued->in_queue);
    if (!queued->arrived)
        sim_alarm_cancel(&queued->arrival);
    sim_let_go(queued->origin.sender);
    if (queued->origin.timer) {
        queued->origin.timer->queued = NULL;
        sim_let_go(queued->origin.timer);
    }
    if (find(pending, signal, true))
        return;
    pending->arrived &= ~sim_signal_bit(signal);
    if (!find(pending, signal, false))
        pending->raised &= ~sim_signal_bit(signal);
    if (pending == &process)
        offer(signal, NULL);
}

bool sim_pending_is_full(void)
{
    return queued_count >= MOST_QUEUED;
}

/* Returns the pending signal that a new one merges with, or NULL. A timer from timer_create has a
 * place of its own in the queue, whatever else is there. */
static struct sim_queued *find_twin(const struct sim_pending *pending, int signal,
                                    const struct sim_origin *origin)
{
    if (!(pending->raised & sim_signal_bit(signal)))
        return NULL;
    if (origin->timer && origin->code == SI_TIMER)
        return origin->timer->queued;
    return signal < SIM_FIRST_REALTIME || sim_pending_is_full() ? find(pending, signal, false)
                                                                : NULL;
}

static void count_discarded(struct sim_thread *holder, int signal, uint64_t times)
{
    if (!holder && signal == SIGALRM)
        sim_itimer_signal_discarded();
    count(SIM_SIGNAL_DISCARDED, holder, signal, times);
}

void sim_raise(struct sim_thread *target, int signal, const struct sim_origin *origin,
               uint64_t latency_ns)
{
    if (target && target->state == SIM_ENDED) {
        sim_emit(&(struct sim_os_event){SIM_DEAD_THREAD_SIGNALLED, origin->sender, signal, 1,
                                        .text = target->name});
        return;
    }
    count(SIM_SIGNAL_RAISED, target, signal, origin->count);

    struct sim_queued *queued = find_twin(pending_of(target), signal, origin);
    if (queued) {
        if (origin->timer == queued->origin.timer)
            queued->origin.count += origin->count;
        count(SIM_SIGNAL_MERGED, target, signal, origin->count);
        if (!latency_ns)
            sim_alarm_cancel(&queued->arrival);
    } else if (sim_signal_is_ignored(signal) &&
               !sim_thread_blocks(target ? target : sim_main_thread(), signal)) {
        /* A blocked one is kept, since the action may change before it is unblocked. */
        count_discarded(target, signal, origin->count);
        return;
    } else {
        queued = enqueue(target, signal, origin);
        if (latency_ns)
            sim_alarm_set(&queued->arrival, sim_add_ns(sim_kernel.now_ns, latency_ns), SIM_EARLY);
        count(SIM_SIGNAL_MERGED, target, signal, origin->count - 1);
    }
    if (!latency_ns)
        arrive(&queued->arrival);
}

void sim_pending_release(struct sim_thread *target)
{
    SIM_RELEASE(pending_of(target));
}

struct sim_origin sim_origin_of_call(int code)
{
    static uid_t uid = (uid_t)-1;

    if (uid == (uid_t)-1)
        uid = getuid();
    return (struct sim_origin){
        .sender = sim_kernel.current, .count = 1, .code = code, .pid = sim_kernel.pid, .uid = uid};
}

void sim_signal_send_as(struct sim_thread *thread, int signal, int code, void *value)
{
    bool was_guest = sim_host_enter();
    struct sim_origin origin = sim_origin_of_call(code);

    origin.value.sival_ptr = value;
    if (!sim_signal_is_valid(signal))
        sim_stop(SIM_UNMODELLED, signal, "the simulator does not model signal %d", signal);
    thread->delayed &= ~sim_signal_bit(signal);
    sim_raise(thread, signal, &origin, 0);
    sim_signals_take();
    sim_host_leave(was_guest);
}

void sim_signal_send(struct sim_thread *thread, int signal)
{
    sim_signal_send_as(thread, signal, SI_TKILL, NULL);
}

void sim_signal_queue(struct sim_thread *thread, int signal, void *value)
{
    sim_signal_send_as(thread, signal, SI_QUEUE, value);
}

static inline void take(struct sim_pending *pending, int signal, siginfo_t *info)
{
    struct sim_queued *queued = find(pending, signal, true);
    const struct sim_origin *origin = &queued->origin;

    memset(info, 0, sizeof *info);
    info->si_signo = signal;
    info->si_code = origin->code;
    info->si_value = origin->value;
    if (origin->timer && origin->code == SI_TIMER) {
        origin->timer->overrun = origin->count > INT_MAX ? INT_MAX : (int)origin->count - 1;
        info->si_overrun = origin->timer->overrun;
        info->si_timerid = sim_timer_number(origin->timer);
    } else {
        info->si_pid = origin->pid;
        info->si_uid = origin->uid;
    }
    withdraw(pending, queued);
    if (pending == &process && signal == SIGALRM)
        sim_itimer_signal_taken();
}

struct sim_pending *sim_pending_take(uint64_t set, siginfo_t *info)
{
    struct sim_pending *own = &sim_kernel.current->pending;
    struct sim_pending *pending = own->arrived & set ? own : &process;

    set &= pending->arrived;
    take(pending, sim_lowest_signal(set & SYNCHRONOUS ? set & SYNCHRONOUS : set), info);
    SIM_WEAK(acquire, pending); /* For ThreadSanitizer, nothing is ordered before a handler. */
    return pending;
}

uint64_t sim_pending_set(const struct sim_thread *thread)
{
    return thread->pending.arrived | process.arrived;
}

void sim_pending_set_mask(struct sim_thread *thread, uint64_t blocked)
{
    thread->blocked = blocked & ~SIM_UNBLOCKABLE;
    if (process.arrived)
        offer_again(thread);
}

void sim_pending_discard(struct sim_queued *queued)
{
    withdraw(pending_of(queued->holder), queued);
    count_discarded(queued->holder, queued->signal, 1);
}

static void discard(struct sim_thread *holder, int signal)
{
    struct sim_pending *pending = pending_of(holder);

    while (pending->raised & sim_signal_bit(signal))
        sim_pending_discard(find(pending, signal, false));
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

static void empty(struct sim_pending *pending)
{
    while (pending->queue)
        make_spare(pending, pending->queue);
}

void sim_pending_finish(struct sim_os_result *result)
{
    result->signals_pending = queued_count;
    empty(&process);
    for (struct sim_thread *thread = sim_living_after(NULL); thread && queued_count;
         thread = sim_living_after(thread))
        empty(&thread->pending);
    for (; process.arrived; process.arrived &= process.arrived - 1)
        takers[sim_lowest_signal(process.arrived)] = NULL;
    process.raised = picks = 0;
}
