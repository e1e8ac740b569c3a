/* What a condition variable needs of a mutex. */
#ifndef SIM_OS_MUTEX_H
#define SIM_OS_MUTEX_H

#include <pthread.h>

/* Each returns 0 or an error number. */
int sim_mutex_lock(pthread_mutex_t *mutex);
int sim_mutex_unlock(pthread_mutex_t *mutex);

#endif
