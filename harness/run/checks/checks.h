/* The checks that every run gets. They watch; they never change what happens. */
#ifndef HARNESS_CHECKS_H
#define HARNESS_CHECKS_H

#include "run/session.h"

/* Counts a violation, now and where `thread` stands; `thread` may be NULL. Returns its record if it
 * is the first of its check, for the caller to add to, and otherwise NULL. */
struct violation *violation(struct session *session, enum check check, struct sim_thread *thread,
                            const char *format, ...) SIM_PRINTF(4, 5);

void checks_on_os_event(struct session *session, const struct sim_os_event *event);
/* Only for a run that finished. */
void checks_at_end(struct session *session, const struct sim_os_result *os);

void check_wrong_sample(struct session *session, const struct session_thread *thread,
                        const struct tick *tick, const struct profsim_sample *sample);
void check_profile_total(struct session *session, const struct recording *recording,
                         const char *title);

/* These fill in the result's silence. A start is told before it counts as running, and only time
 * of the kind that the profiler measures is told at all. */
void silence_on_start(struct session_isolate *isolate, const struct recording *recording);
void silence_on_time(struct session *session, struct session_thread *thread, uint64_t ns);
void silence_at_end(struct session *session);

/* The checkers behind checks_on_os_event and checks_at_end. */
void check_accounting_event(struct session *session, const struct sim_os_event *event);
void check_handler_event(struct session *session, const struct sim_os_event *event);
void check_ignored_signal_event(struct session *session, const struct sim_os_event *event);
void check_process_event(struct session *session, const struct sim_os_event *event);
void check_accounting(struct session *session, const struct sim_os_result *os);
void check_leftovers(struct session *session, const struct sim_os_result *os);

#endif
