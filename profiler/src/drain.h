/* The consumer's side of the rings. */
#ifndef PROF_DRAIN_H
#define PROF_DRAIN_H

#include "resolver.h"

/* Resolves the ticks that wait, each against the code as it was, and brings the code map up to
 * date. The isolate must be locked. It cannot fail, though ticks may be lost for want of memory. */
void prof_drain(struct prof_isolate *isolate);

/* These settle the thread's ticks that a drain has put off: with a stack, or as lost. The second
 * must come before the thread is closed. */
void prof_drain_settle(struct prof_thread *thread, const struct prof_resolution *resolution);
void prof_drain_give_up(struct prof_thread *thread);

/* Takes a tick for a thread that is in an announced wait, and gives it to the clients. */
void prof_drain_tick_of_wait(struct prof_thread *thread);

#endif
