/* The process's attached threads, where a signal handler can find its own without a lock. */
#ifndef PROF_THREAD_TABLE_H
#define PROF_THREAD_TABLE_H

#include "profcore.h"

#define PROF_THREADS_MAX 4096

/* Each of these is about the calling thread. */
enum prof_error prof_thread_table_add(struct prof_thread *thread);
void prof_thread_table_remove(void);
/* Returns NULL if it is not attached. Signal-safe. */
struct prof_thread *prof_thread_table_find(void);

/* These go around a fork, and around a look at whether any thread is attached. */
void prof_thread_table_lock(void);
void prof_thread_table_unlock(void);
bool prof_thread_table_is_empty(void);
/* In the child, under that lock: removes every thread but the caller, and returns that or NULL. */
struct prof_thread *prof_thread_table_keep_own(void);

#endif
