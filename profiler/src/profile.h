/* One profile. Until it is finished, the isolate's lock guards it. */
#ifndef PROF_PROFILE_H
#define PROF_PROFILE_H

#include "call_tree.h"
#include "counters.h"
#include "sample_list.h"

struct prof_profile {
    struct prof_profile *next; /* in the isolate's list of those that run */
    uint64_t every;            /* it takes the ticks whose number is a multiple of this */
    uint64_t max_samples;
    bool caller_lines;
    uint64_t lost_before;                 /* by the isolate, and not for this profile to show */
    struct prof_tree_node *reserved_leaf; /* of the latest tick that it took */

    struct prof_call_tree tree;
    struct prof_sample_list samples;
    struct prof_profile_info info;
    uint64_t tag_hits[UINT8_MAX + 1];
    char title[];
};

/* `ticks` are the isolate's options. Returns NULL without memory. */
struct prof_profile *prof_profile_create(struct prof_functions *functions, const char *title,
                                         const struct prof_options *ticks,
                                         const struct prof_profile_options *options);
void prof_profile_finish(struct prof_profile *profile, uint64_t end_ns);

/* Gives a tick to each profile in the list that takes its number. Without memory it returns false,
 * and none has the hit. */
bool prof_profiles_add_hit(struct prof_profile *first, const struct prof_sample *sample,
                           struct prof_overlap overlap, uint64_t tick_number,
                           struct prof_counters *counters);
/* Lets each profile that took this tick remember where its functions stood. */
void prof_profiles_meet(struct prof_profile *first, const struct prof_sample *sample,
                        uint64_t tick_number);

#endif
