/* The signal handler, which all isolates share. */
#ifndef PROF_HANDLER_H
#define PROF_HANDLER_H

#include "thread.h"

/* It stays installed from the first acquire to the last release. */
enum prof_error prof_handler_acquire(int signal);
void prof_handler_release(int signal);
enum prof_action prof_handler_action(int signal);

/* Returns once the thread is seen outside the handler. Any later run sees the isolate's flags as
 * they were before this call. */
void prof_handler_wait_out(struct prof_thread *thread);

/* These go around a fork or an exec. */
void prof_handler_lock(void);
void prof_handler_unlock(void);
/* In its child, under that lock: gives the signal the action that the program had left it with. */
void prof_handler_forget(void);
/* Under that lock, both. The first discards the signals that are on their way. The second is for
 * those that the library has left ignored, as they would stay in a new program. */
void prof_handler_discard(int signal);
void prof_handler_restore_defaults(void);

#endif
