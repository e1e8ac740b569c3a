/* Telling the harness what happened. */
#ifndef SIM_OS_EVENT_H
#define SIM_OS_EVENT_H

#include "sim/os.h"
#include "sim/text.h"

void sim_emit(const struct sim_os_event *event);
/* An event that befalls the current thread, once. */
void sim_emit_text(enum sim_os_event_kind kind, const char *text);

/* These end the run, with a sentence. */
_Noreturn void sim_stop(enum sim_os_event_kind kind, int signal, const char *format, ...)
    SIM_PRINTF(3, 4);
/* "'app' called pthread_join " and then the rest. */
_Noreturn void sim_stop_call(enum sim_os_event_kind kind, const char *format, ...) SIM_PRINTF(2, 3);
/* The reason, and then who waits in which call, and for whom. */
_Noreturn void sim_stop_stuck(enum sim_os_event_kind kind, const char *reason);

/* Counts one of the guest's requests, and says whether it must fail. */
bool sim_resource_refused(void);

#endif
