/* The ledger: each delivery of the signal with its truth, kept until the adapter reports on it, and
 * the counts of signals and verdicts. It listens to the stream for the deliveries. */
#ifndef HARNESS_LEDGER_H
#define HARNESS_LEDGER_H

#include "run/request.h"
#include "run/result.h"

struct ledger;

struct ledger *ledger_create(struct run *run, const struct run_request *request,
                             struct run_result *result, struct sim_arena *arena);

/* Adds a tick that no signal brings. */
void ledger_flag(struct ledger *ledger, const struct run_thread *thread);

/* Gives a tick that was matched the present time and truth, and counts the delay. */
void ledger_move_to_now(struct ledger *ledger, const struct run_thread *thread, struct tick *tick);

/* Fills in the time, the truth and the evidence from the thread as it stands now. */
void ledger_take_truth(struct tick *tick, const struct sim_vm_thread *vm);

/* A delivery lasts from the entry of the handler until this, which says whether it was reported. */
bool ledger_end_delivery(struct ledger *ledger, const struct sim_thread *os);
bool ledger_in_delivery(struct ledger *ledger);

/* Returns the tick that a report about this thread means. If none waits, that is a mistake. */
struct tick *ledger_match(struct ledger *ledger, const struct run_thread *thread);

/* Records the judgement on a tick that was matched, and forgets the tick. */
void ledger_settle(struct ledger *ledger, const struct run_thread *thread, struct tick *tick,
                   const struct judgement *judgement);

/* Settles the delivery to the calling thread, which runs no script, as lost. */
void ledger_lose_stray(struct ledger *ledger);

/* Takes the thread's newest tick away, for a caller that will record it later. */
struct tick ledger_take_newest(struct ledger *ledger, const struct run_thread *thread);

/* Counts a verdict, and tells the stream. */
void ledger_record(struct ledger *ledger, const struct run_thread *thread,
                   const struct judgement *judgement);

#endif
