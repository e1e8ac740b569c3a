/* The SIGPROF handler, which all isolates share. */
#ifndef PROF_HANDLER_H
#define PROF_HANDLER_H

#include "profcore.h"

/* It stays installed from the first acquire to the last release. */
enum prof_error prof_handler_acquire(void);
void prof_handler_release(void);

/* Returns once the thread is seen outside the handler. Any later run sees the isolate's flags as
 * they were before this call. */
void prof_handler_wait_out(struct prof_thread *thread);

/* These go around a fork. */
void prof_handler_lock(void);
void prof_handler_unlock(void);
/* In its child, under that lock: gives the signal the action that the program had left it with. */
void prof_handler_forget(void);

#endif
