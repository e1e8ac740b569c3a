/* Turns an isolate's sampling on for its first client, and off after its last. */
#ifndef PROF_SAMPLER_H
#define PROF_SAMPLER_H

#include "sender.h"
#include "tick.h"

struct prof_sampler {
    bool active; /* every thread has a ring, and the handler is installed */
    uint64_t deadline_ns;
    pthread_cond_t changed;       /* a sender has been dismissed */
    struct prof_sender processor; /* runs while any profile does */
    struct prof_sender log_sender;
};

/* Both need control of the isolate. */
enum prof_error prof_sampler_add_client(struct prof_isolate *isolate, enum prof_client client,
                                        uint64_t now_ns);
/* Lets go of the lock for a while. When it returns, the client has had all its ticks. */
void prof_sampler_remove_client(struct prof_isolate *isolate, enum prof_client client);

#endif
