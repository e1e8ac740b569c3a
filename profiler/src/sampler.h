/* Turns an isolate's sampling on for its first client, and off after its last. */
#ifndef PROF_SAMPLER_H
#define PROF_SAMPLER_H

#include "tick.h"

/* Both need control of the isolate. */
enum prof_error prof_sampler_add_client(struct prof_isolate *isolate, enum prof_client client,
                                        uint64_t now_ns);
/* Lets go of the lock for a while. When it returns, the client has had all its ticks. */
void prof_sampler_remove_client(struct prof_isolate *isolate, enum prof_client client);

#endif
