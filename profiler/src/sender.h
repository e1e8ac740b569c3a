/* The profiler's own threads. Each period, the one on duty signals every attached thread and then
 * resolves what waits. They share one deadline, so a handover neither doubles a tick nor loses one.
 */
#ifndef PROF_SENDER_H
#define PROF_SENDER_H

#include "profcore.h"

#include <pthread.h>

struct prof_sender {
    struct prof_isolate *isolate;
    pthread_t id;
    bool wanted; /* under the isolate's lock */
};

/* These two need the isolate locked. Neither waits for the thread. */
enum prof_error prof_sender_start(struct prof_sender *sender, struct prof_isolate *isolate);
/* It sends nothing more. */
void prof_sender_dismiss(struct prof_sender *sender);
/* This one needs it unlocked. */
void prof_sender_join(struct prof_sender *sender);

#endif
