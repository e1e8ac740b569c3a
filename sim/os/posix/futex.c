/* Waiting and waking on a word. Linux puts a barrier in each, but ThreadSanitizer knows of none. */
#include "futex.h"

#include "clocks.h"
#include "signals.h"
#include "stand_in.h"
#include "wait.h"

#include <linux/futex.h>

struct waiter {
    struct sim_wait wait;
    const uint32_t *word;
    bool is_private; /* Linux keeps the two kinds of wait on one word apart */
    uint32_t bitset;
};

/* A word has no room for a queue, so all share one. */
static struct sim_link *waiters;

static int wait_on(const uint32_t *word, bool is_private, uint32_t value, uint32_t bitset,
                   uint64_t deadline_ns, bool timed, bool realtime)
{
    struct waiter waiter = {
        .wait = {.call = sim_kernel.current->call,
                 .queue = &waiters,
                 .interrupted_by = timed ? SIM_ANY_HANDLER : SIM_INTERRUPTING_HANDLER,
                 .may_wake_spuriously = true,
                 .timeout.realtime = realtime},
        .word = word,
        .is_private = is_private,
        .bitset = bitset,
    };

    SIM_WEAK(fence, __ATOMIC_SEQ_CST);
    if (*word != value) {
        SIM_WEAK(load_newest, (&(struct sim_atomic){word, *word, .bytes = sizeof *word}));
        return EAGAIN;
    }

    enum sim_outcome outcome = sim_wait_until(&waiter.wait, deadline_ns);
    SIM_WEAK(fence, __ATOMIC_SEQ_CST);
    if (outcome == SIM_WOKEN)
        return 0;
    return outcome == SIM_TIMED_OUT ? ETIMEDOUT : EINTR;
}

/* Linux wakes one even when it is asked for fewer. */
static long wake(const uint32_t *word, bool is_private, int most, uint32_t bitset)
{
    long woken = 0;

    SIM_WEAK(fence, __ATOMIC_SEQ_CST);
    for (struct sim_link *link = waiters, *next; link; link = next) {
        struct waiter *waiter = SIM_OWNER(link, struct waiter, wait.in_queue);

        next = sim_list_next(waiters, link);
        if (waiter->word != word || waiter->is_private != is_private || !(waiter->bitset & bitset))
            continue;
        sim_wake(&waiter->wait, SIM_WOKEN);
        if (!waiter->wait.in_handler && ++woken >= most)
            break;
    }
    return woken;
}

bool sim_futex_may_wait(int operation)
{
    int command = operation & FUTEX_CMD_MASK;

    return command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
}

SIM_RAW_FORM(SIM_PLAIN, futex,
             (const uint32_t *word, int operation, uint32_t value, const struct timespec *time,
              const uint32_t *other_word, uint32_t bitset))
{
    int command = operation & FUTEX_CMD_MASK;
    bool realtime = operation & FUTEX_CLOCK_REALTIME, is_private = operation & FUTEX_PRIVATE_FLAG;
    uint64_t deadline_ns;

    (void)other_word;
    if (command == FUTEX_WAIT || command == FUTEX_WAKE)
        bitset = FUTEX_BITSET_MATCH_ANY;
    else if (command != FUTEX_WAIT_BITSET && command != FUTEX_WAKE_BITSET)
        sim_stop_call(SIM_UNMODELLED, "for the futex operation %d", command);
    if (realtime && command != FUTEX_WAIT_BITSET)
        return sim_errno_result(ENOSYS);
    if (!bitset || (uintptr_t)word % sizeof *word != 0)
        return sim_errno_result(EINVAL);
    if (!word && (sim_futex_may_wait(operation) || !is_private))
        return sim_errno_result(EFAULT);
    if (!sim_futex_may_wait(operation))
        return wake(word, is_private, (int)value, bitset);

    if (time && !sim_timespec_is_valid(time))
        return sim_errno_result(EINVAL);
    if (time && command == FUTEX_WAIT) /* whose timeout alone is relative */
        deadline_ns = sim_add_ns(sim_now(), sim_timespec_ns(time));
    else
        sim_deadline(realtime ? CLOCK_REALTIME : CLOCK_MONOTONIC, time, &deadline_ns);
    return sim_errno_result(
        wait_on(word, is_private, value, bitset, deadline_ns, time != NULL, realtime));
}

void sim_futex_reset(void)
{
    waiters = NULL;
}
